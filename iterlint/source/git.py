"""Where git keeps the ignore files that are no part of a work tree."""

from __future__ import annotations

import os
from contextlib import suppress


def exclude_files(repository: str) -> list[str]:
    """The user's and then the repository's. They need not exist."""
    return [_personal_file(repository), os.path.join(_common_folder(repository), "info", "exclude")]


def _personal_file(repository: str) -> str:
    path = _configured_path(repository, "core.excludesFile")
    if path is None:
        settings = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        path = os.path.join(settings, "git", "ignore")
    return os.path.join(repository, path)


def _configured_path(repository: str, key: str) -> str | None:
    """git itself is asked, as its config has scopes and conditional includes."""
    import subprocess  # Only a walk in a repository pays for this.

    # By its whole path, or Windows would prefer a `git.exe` among the files being checked.
    name = "git.exe" if os.name == "nt" else "git"
    programs = (os.path.join(folder, name) for folder in os.get_exec_path())
    git = next((p for p in programs if os.path.isabs(p) and os.path.isfile(p)), None)
    if git is None:
        return None
    command = [git, "-C", repository, "config", "--null", "--path", "--get", key]
    with suppress(OSError, subprocess.CalledProcessError):  # Status 1 means that it is not set.
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return os.fsdecode(done.stdout.rstrip(b"\0"))
    return None


def _common_folder(repository: str) -> str:
    """In a submodule or a linked worktree, `.git` is a file that says where the folder is."""
    folder = os.path.join(repository, ".git")
    if target := _text_of(folder).removeprefix("gitdir: "):
        folder = os.path.join(repository, target)
    return os.path.join(folder, _text_of(os.path.join(folder, "commondir")))


def _text_of(path: str) -> str:
    with suppress(OSError):
        if os.path.isfile(path):  # Opening a pipe would wait for ever.
            with open(path, encoding="utf-8", errors="surrogateescape") as file:
                return file.read().strip()
    return ""
