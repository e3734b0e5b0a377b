"""The command line of each tool, and scratch space for one run of the benchmark."""

from __future__ import annotations

import os
import shutil
import tempfile
import time
from pathlib import Path

import pins
from measure import Arguments, Command, output_of
from workspace import BENCHMARKS, Workspace

#: iterlint's cache distrusts a file stamp that is younger than two seconds.
_SETTLING_SECONDS = 2.1
#: A fraction of ruff's default rules, and so a harder peer.
RUFF_CORE_RULES = "E4,E7,E9,F"


class Bench:
    def __init__(self, workspace: Workspace, scratch: Path, *, slow_peers: bool) -> None:
        self.workspace = workspace
        self.tools = workspace.checkout()
        # The peers check test files, so iterlint must too.
        self._iterlint: Arguments = [self.tools / "iterlint", "--check-tests"]
        self._scratch = scratch
        self._slow_peers = slow_peers

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self._scratch))

    def copies(self, project: Path, count: int) -> Path:
        """A folder of copies. Each is a project of its own, so its imports stay inside it."""
        folder = self.new_folder()
        for number in range(count):
            shutil.copytree(project, folder / str(number))
        os.sync()  # Or the writing would go on during the timings.
        return folder

    def cache_flag(self) -> str:
        return f"--cache-dir={self.new_folder()}"

    def iterlint(self, folder: Path, *arguments: str) -> Command:
        command: Arguments = [*self._iterlint, "--no-cache", *arguments]
        return Command("iterlint, no cache", command, folder)

    def first_iterlint(self, folder: Path) -> Command:
        """It starts with no cache, and writes one."""
        cache = self.new_folder()
        command: Arguments = [*self._iterlint, f"--cache-dir={cache}"]
        return Command("iterlint, filling the cache", command, folder, lambda: shutil.rmtree(cache))

    def cached_iterlint(self, folder: Path, *arguments: str) -> Command:
        """Its cache is filled by a run on the whole folder, whatever it then checks."""
        command: Arguments = [*self._iterlint, self.cache_flag()]
        settle()
        output_of(command, folder)
        return Command("iterlint, cached", [*command, *arguments], folder)

    def library_call(self, folder: Path, function: str, arguments: str) -> Command:
        # Without `-I`, the checked packages could be imported from the working folder.
        command: Arguments = [
            self.tools / "python",
            "-Ic",
            f"import iterlint; {function}({arguments})",
        ]
        return Command(function, command, folder)

    def ruff(self, folder: Path, path: str = ".", *, cached: bool = False) -> list[Command]:
        """With its default rules, and with the core ones."""
        ruff = self.workspace.tools(pins.RUFF) / "ruff"
        # Drawing a code frame for each of its many findings would slow it down.
        check: Arguments = [ruff, "check", "--isolated", "--output-format=concise", path]
        selections = {"ruff": [], f"ruff {RUFF_CORE_RULES}": [f"--select={RUFF_CORE_RULES}"]}
        return [
            Command(
                f"{name}, {'cached' if cached else 'no cache'}",
                [*check, *selection, self.cache_flag() if cached else "--no-cache"],
                folder,
            )
            for name, selection in selections.items()
        ]

    def ast_grep(self, folder: Path) -> Command:
        ast_grep = self.workspace.tools(pins.AST_GREP) / "ast-grep"
        rule = BENCHMARKS / "ast-grep-rule.yml"
        return Command("ast-grep, one rule", [ast_grep, "scan", "--rule", rule, "."], folder)

    def flake8(self, folder: Path, *paths: str) -> Command:
        return _flake8("flake8", self.workspace.tools(pins.FLAKE8), folder, *paths)

    def flake8_with_plugin(self, folder: Path, path: str) -> Command:
        if "iterlint" not in output_of([self.tools / "flake8", "--version"], folder):
            raise SystemExit("flake8 does not load the iterlint plugin")
        copy = self.copies(folder, 1) / "0"
        (copy / "pyproject.toml").write_text("[tool.iterlint]\ncheck-tests = true\n")
        return _flake8("flake8 with iterlint", self.tools, copy, path)

    def slow_peers(self, folder: Path) -> list[Command]:
        if not self._slow_peers:
            return []
        semgrep: Arguments = [self.workspace.tools(pins.SEMGREP) / "semgrep", "scan", "--quiet"]
        offline = ["--metrics=off", "--disable-version-check"]
        rules: Arguments = ["--config", BENCHMARKS / "semgrep-rules.yml"]
        commands = [
            Command("semgrep, two rules", [*semgrep, *offline, *rules, "."], folder),
            _flake8("flake8 with bugbear", self.workspace.tools(pins.BUGBEAR), folder, "."),
        ]
        return [command._replace(is_slow=True) for command in commands]


def settle() -> None:
    """Waits until the cache trusts every file that has been written so far."""
    time.sleep(_SETTLING_SECONDS)


def _flake8(label: str, tools: Path, folder: Path, *paths: str) -> Command:
    return Command(label, [tools / "flake8", "--isolated", *paths], folder)
