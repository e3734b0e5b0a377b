import os
import random

import pytest
from sandbox import git


def touch(project, names):
    project.write(dict.fromkeys(names.split(), ""))


def test_a_walk_finds_python_and_skips_the_usual_folders(project):
    touch(project, "a.py b.IPYNB c.txt .hidden/d.py .venv/e.py x/node_modules/f.py script")
    assert project.files() == [".hidden/d.py", "a.py", "b.IPYNB"]
    assert project.files("script", ".venv") == [".venv/e.py", "script"]
    assert project.files("--exclude", "a.py,b.*,{x,.hidden}") == [".venv/e.py"]


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("gen", "a_pb2.py src/app.py src/try_a.py"),
        ("./gen/", "a_pb2.py src/app.py src/gen/try_b.py src/try_a.py"),
        ("*_pb2.py", "gen/a.py src/app.py src/gen/try_b.py src/try_a.py"),
        ("src/*.py", "a_pb2.py gen/a.py"),
        ("src/**/try_*.py", "a_pb2.py gen/a.py src/app.py"),
        ("{src,gen}/**", "a_pb2.py"),
    ],
)
def test_patterns_start_from_their_config(project, monkeypatch, pattern, left):
    names = "a_pb2.py gen/a.py src/app.py src/gen/try_b.py src/try_a.py"
    project.write({f"[x]/{name}": "" for name in names.split()})
    project.configure(f"extend-exclude = ['{pattern}']", "[x]")
    assert project.files() == [f"[x]/{name}" for name in left.split()]
    monkeypatch.chdir("[x]")
    assert project.files("--force-exclude", *names.split()) == left.split()
    assert project.files(*names.split()) == names.split()


def test_force_exclude_stops_at_the_project_and_before_an_excluded_config(project, monkeypatch):
    touch(project, "dist/work/app.py dist/work/vendor/lib.py")
    project.configure("extend-exclude = ['vendor']", "dist/work")
    project.configure("not toml", "dist/work/vendor")
    monkeypatch.chdir("dist/work")
    assert project.files("--force-exclude", "app.py", "vendor/lib.py") == ["app.py"]


def test_links_to_folders_are_not_followed(project):
    touch(project, "pkg/a.py")
    os.symlink("..", "pkg/up")
    os.symlink("self", "pkg/self")
    os.symlink("a.py", "pkg/b.py")
    assert project.files() == ["pkg/a.py", "pkg/b.py"]


def test_every_kind_of_ignore_file_applies_also_from_a_subfolder(project, monkeypatch):
    git("init")
    touch(project, "pkg/a.py pkg/b.py pkg/c.py pkg/d.py pkg/e.py")
    project.write({".gitignore": "\ufeff/pkg/a.py\r\n", "pkg/.ignore": "b.py"})
    project.write({".git/info/exclude": "c.py", "../settings/git/ignore": "d.py"})
    assert project.files() == project.files("pkg") == ["pkg/e.py"]
    monkeypatch.chdir("pkg")
    assert project.files(".", "a.py") == ["a.py", "e.py"]
    assert len(project.files("--no-respect-gitignore")) == 5


def test_a_repository_is_not_subject_to_the_one_around_it(project):
    git("init")
    git("init", "inner")
    touch(project, "a.py inner/a.py")
    project.write({".gitignore": "a.py"})
    assert project.files() == project.files("inner") == ["inner/a.py"]


IGNORE_PATTERNS = [
    *("a.py", "/a.py", "*.py", "*.py[cod]", "[ab].py", "[!a].py", "[^b].py", "?.py", "a.py  "),
    *("out", "out/", "/out", "out/*", "out/**", "**/out", "src/**/b.py", "src/*.py", "src/out/"),
    *("*", "*/", "**/out/a.py", "\\#c.py", "#c.py", "{a,b}.py", "a.py/", "b.py\\", "/", "[a"),
]


@pytest.mark.parametrize("seed", range(40))
def test_ignore_files_are_read_as_git_reads_them(project, seed):
    git("init")
    folders = ("", "out/", "out/src/", "src/", "src/out/", "src/deep/out/")
    names = ("a.py", "b.py", "#c.py", "{a,b}.py")
    project.write({folder + name: "" for folder in folders for name in names})
    choose = random.Random(seed)
    for folder in ("", "src/"):
        lines = [choose.choice(["", "", "!"]) + p for p in choose.sample(IGNORE_PATTERNS, 4)]
        project.write({f"{folder}.gitignore": "\n".join(lines)})
    untracked = git("ls-files", "--others", "--exclude-standard", "*.py")
    assert project.files() == untracked.splitlines()


@pytest.mark.parametrize(
    "lines", ["*\n!*/\n!a.py", "src/*\n!src/keep/\nb.py", "src/**\n!*/\n!a.py"]
)
def test_a_folder_that_is_let_in_again_is_judged_entry_by_entry(project, lines):
    git("init")
    touch(project, "src/keep/a.py src/keep/b.py")
    project.write({".gitignore": lines})
    assert project.files() == ["src/keep/a.py"]


def test_the_ignore_file_that_git_is_configured_with_replaces_the_usual_one(project, monkeypatch):
    git("init")
    touch(project, "pkg/a.py pkg/b.py pkg/c.py")
    project.write({"../settings/git/ignore": "a.py", "../mine": "b.py", "ours": "c.py"})
    monkeypatch.setenv("HOME", str(project.root.parent))
    monkeypatch.delenv("GIT_CONFIG_GLOBAL")
    git("config", "--global", "core.excludesFile", "~/mine")
    assert project.files() == ["pkg/a.py", "pkg/c.py"]
    git("config", "core.excludesFile", "ours")
    monkeypatch.chdir("pkg")
    assert project.files() == ["a.py", "b.py"]


def test_git_need_not_be_installed_and_is_never_taken_from_the_project(project, monkeypatch):
    git("init")
    touch(project, "a.py b.py")
    project.write({"../settings/git/ignore": "a.py", "git": "#!/bin/sh\necho > ran.py"})
    os.chmod("git", 0o755)
    monkeypatch.setenv("PATH", os.curdir)
    assert project.files() == ["b.py"]


def test_a_linked_worktree_shares_the_excludes_of_its_repository(project, monkeypatch):
    git("init")
    git("commit", "--allow-empty", "--message", "first")
    git("worktree", "add", "../linked")
    git("init", "--separate-git-dir", "../elsewhere", "../module")
    touch(project, "../linked/a.py ../linked/b.py ../module/a.py ../module/b.py")
    project.write({".git/info/exclude": "a.py", "../elsewhere/info/exclude": "b.py"})
    monkeypatch.chdir("..")
    assert project.files("linked", "module") == ["linked/b.py", "module/a.py"]


def test_gitignore_means_nothing_outside_a_repository(project):
    touch(project, "a.py b.py pkg/a.py repo/pkg/a.py")
    project.write({".gitignore": "a.py", ".ignore": "b.py", "repo/pkg/.gitignore": "a.py"})
    git("init", "repo")
    assert project.files() == ["a.py", "pkg/a.py"]


@pytest.mark.parametrize(
    ("settings", "checked"),
    [
        ("include = ['src/**/*.py', 'pyproject.toml']", "src/b.py"),
        ("include = ['*.pyw', 'bin/*']\nextend-exclude = ['bin']", "src/c.pyw"),
        ("extend-include = ['bin/*']", "a.py bin/tool src/b.py"),
        ("extend = 'base.toml'\ninclude = []\nextend-include = ['bin/*']", "bin/tool src/c.pyw"),
    ],
)
def test_include(project, settings, checked):
    touch(project, "a.py bin/tool src/b.py src/c.pyw")
    project.write({"base.toml": "include = ['*.py']\nextend-include = ['*.pyw']"})
    project.configure(settings)
    assert project.files() == checked.split()
    assert project.files("--force-exclude", "a.py") == ["a.py"]
