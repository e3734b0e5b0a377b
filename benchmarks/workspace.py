"""The work folder, where packages to check and tools to run are installed and kept."""

from __future__ import annotations

import argparse
import hashlib
import shutil
import subprocess
import sys
import tempfile
import venv
from collections.abc import Callable, Sequence
from pathlib import Path

BENCHMARKS = Path(__file__).resolve().parent
CHECKOUT = BENCHMARKS.parent


def read_pins(path: Path) -> list[str]:
    lines = (line.partition("#")[0].strip() for line in path.read_text("utf-8").splitlines())
    return [line for line in lines if line]


CORPUS = read_pins(BENCHMARKS / "bench-packages.txt")
#: Do not tune to these: they show whether the tuning carries over to other code.
APPLICATIONS = ["homeassistant==2026.12.4", "apache-airflow-core==3.4.1"]
ADK = ["google-adk==1.25.0"]

RUFF = ["ruff==0.17.8"]
AST_GREP = ["ast-grep-cli==0.51.3"]
FLAKE8 = ["flake8==7.5.0", "mccabe==0.7.0", "pycodestyle==2.15.0", "pyflakes==4.1.0"]
MATPLOTLIB = ["matplotlib==3.10.9"]


class Workspace:
    def __init__(self, folder: str) -> None:
        self.folder = Path(folder).expanduser().resolve()
        if self.folder.is_relative_to(CHECKOUT):
            # The checkout's config and ignore files would decide what each tool checks.
            raise argparse.ArgumentTypeError("must be outside the checkout")

    def sources(self, packages: Sequence[str]) -> Path:
        """A project folder with the packages unpacked in it."""

        def unpack(folder: Path) -> None:
            # Wheels only, since building a package would run its code.
            flags = ["--no-deps", "--only-binary=:all:", "--no-compile", "--ignore-requires-python"]
            _pip_install(self.tools([]), *flags, f"--target={folder}", *packages)
            (folder / "pyproject.toml").touch()

        return self._once("sources", packages, unpack)

    def tools(self, packages: Sequence[str]) -> Path:
        """The `bin` folder of a virtualenv that holds only these packages."""
        return self._once("tools", packages, lambda folder: _virtualenv(folder, packages)) / "bin"

    def checkout(self) -> Path:
        """The `bin` folder of a virtualenv with flake8, and iterlint as it is now."""
        folder = self._once("checkout", FLAKE8, lambda new: _virtualenv(new, FLAKE8))
        announce("Installing iterlint from the checkout")
        _pip_install(folder / "bin", f"{CHECKOUT}[lsp]")  # pip always reinstalls from a folder.
        return folder / "bin"

    def revision(self, commit: str) -> Path:
        """The `bin` folder of a virtualenv with iterlint as it was at a commit."""

        def install(folder: Path) -> None:
            with tempfile.TemporaryDirectory() as scratch:
                archive = f"{scratch}/iterlint.tar"
                git("archive", "--prefix=iterlint/", f"--output={archive}", commit)
                _virtualenv(folder, [archive])

        return self._once("revision", [commit], install) / "bin"

    def _once(self, kind: str, contents: Sequence[str], build: Callable[[Path], None]) -> Path:
        digest = hashlib.sha256(repr((sys.version, *contents)).encode()).hexdigest()
        folder = self.folder / f"{kind}-{digest[:10]}"
        finished = folder.with_suffix(".txt")
        if not (finished.exists() and folder.exists()):
            announce(f"Installing {' '.join(contents) or 'pip'}")
            finished.unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            build(folder)
            finished.write_text("\n".join(contents), "utf-8")
        return folder


def add_work_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--work",
        type=Workspace,
        default="~/.cache/iterlint-benchmarks",
        metavar="DIR",
        help="where installs are kept between runs (default: %(default)s)",
    )


def announce(step: str) -> None:
    print(step, file=sys.stderr, flush=True)


def git(*arguments: str) -> str:
    return subprocess.check_output(["git", *arguments], cwd=CHECKOUT, text=True).strip()


def _virtualenv(folder: Path, packages: Sequence[str]) -> None:
    venv.create(folder, with_pip=True, symlinks=True)
    if packages:
        _pip_install(folder / "bin", *packages)


def _pip_install(tools: Path, *arguments: str) -> None:
    quietly = ["--quiet", "--disable-pip-version-check"]
    subprocess.run([tools / "python", "-Im", "pip", "install", *quietly, *arguments], check=True)
