"""The command line. A flag that is also a config key has that key as its name."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Sequence
from functools import partial
from typing import NoReturn

from iterlint import __version__
from iterlint.config import KEYS, OUTPUT_FORMATS
from iterlint.console import write_stdout
from iterlint.contracts.table import suggestion
from iterlint.errors import UsageError

_DESCRIPTION = "Finds loops that never look at an error which an iterator delivers as an item."
_EPILOG = "Exit status: 0 clean, 1 findings, 2 bad usage, bad config or an internal error."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    def _print_message(self, message: str, file: object = None) -> None:
        write_stdout(message)  # argparse would hide a failure to print the help or the version.


def parse_arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = build_parser()
    # As in ruff, only `--add-noqa=REASON` has a value, so that a path may follow the flag.
    words = [word.partition("=") for word in (sys.argv[1:] if argv is None else argv)]
    reasons = [value for flag, _, value in words if flag == "--add-noqa"]
    argv = [parts[0] if parts[0] == "--add-noqa" else "".join(parts) for parts in words]
    arguments, rest = parser.parse_known_args(argv)
    arguments.noqa_reason = " ".join("".join(reasons[-1:]).split())
    # Paths may stand on both sides of a flag, which argparse does not expect.
    for word in rest:
        if word.startswith("-") and word != "-":
            flags = [word for word in parser.format_help().split() if word.startswith("--")]
            raise UsageError(f"unknown option `{word}`{suggestion(word, flags)}")
        arguments.paths.append(word)
    return arguments


def parse_server_arguments() -> None:
    description = "iterlint's language server. It speaks on stdin and stdout."
    parser = argparse.ArgumentParser(prog="iterlint-lsp", description=description)
    parser.add_argument("--version", action="version", version=f"iterlint {__version__}")
    parser.add_argument("--stdio", action="store_true", help="no effect; some editors pass it")
    parser.parse_args()


def config_flags(arguments: argparse.Namespace) -> dict[str, object]:
    """The settings that were given as flags, by config key."""
    given = {name.replace("_", "-"): value for name, value in vars(arguments).items()}
    return {key: value for key, value in given.items() if key in KEYS and value is not None}


def _commas(text: str) -> list[str]:
    """The parts of a comma-separated list. A comma inside `{a,b}` separates nothing."""
    parts: list[str] = []
    for part in text.split(","):
        if parts and parts[-1].count("{") > parts[-1].count("}"):
            parts[-1] += f",{part}"
        elif part.strip():
            parts.append(part.strip())
    return parts


def build_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="iterlint",
        usage="iterlint [OPTIONS] [PATH ...]",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        allow_abbrev=False,
        # Without a width, argparse imports shutil and every compressor to ask the terminal.
        formatter_class=partial(argparse.HelpFormatter, width=80, max_help_position=28),
    )
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="files and folders (default: .), or - for stdin"
    )
    parser.add_argument("--version", action="version", version=f"iterlint {__version__}")

    task = parser.add_argument_group("other tasks").add_mutually_exclusive_group()
    task.add_argument("--fix", action="store_true", help="apply each finding's preferred fix")
    task.add_argument("--diff", action="store_true", help="show what `--fix` would change")
    task.add_argument("--explain", metavar="CODE", help="describe a rule, or ALL of them")
    task.add_argument("--why", metavar="FILE:LINE", help="say why a loop is reported, or is not")
    task.add_argument("--list-streams", action="store_true", help="list streams and consumers")
    task.add_argument("--show-files", action="store_true", help="list the files to be checked")
    task.add_argument("--write-baseline", metavar="FILE", help="accept today's findings into FILE")
    task.add_argument("--prune-baseline", action="store_true", help="drop its stale entries")
    task.add_argument("--add-noqa", action="store_true", help="put a `# noqa` on each finding")
    task.add_argument("--show-settings", action="store_true", help="show the first file's settings")

    option = parser.add_argument_group("rules").add_argument
    codes = partial(option, action="extend", type=_commas, metavar="CODES")
    codes("--select", help="report only these codes or prefixes")
    codes("--extend-select", help="report these as well")
    codes("--ignore", help="do not report these")
    option("--ignore-noqa", action="store_true", help="disregard `# noqa` comments")
    option("--baseline", metavar="FILE", help="report only findings that FILE lacks")
    option("--no-baseline", dest="baseline", action="store_const", const="", help="use none")

    option = parser.add_argument_group("files").add_argument
    patterns = partial(option, action="extend", type=_commas, metavar="GLOBS")
    patterns("--exclude", help="skip these, instead of the default list")
    patterns("--extend-exclude", help="skip these as well")
    toggle = partial(option, action=argparse.BooleanOptionalAction)
    toggle("--check-tests", help="check test files too")
    toggle("--force-exclude", help="skip excluded and test files even when they are named")
    toggle("--respect-gitignore", help="skip what git ignores (the default)")
    option("--stdin-filename", metavar="FILE", help="check stdin as if it were FILE")

    option = parser.add_argument_group("output").add_argument
    switch = partial(option, action="store_const", const=True)
    option("--output-format", metavar="FORMAT", help=", ".join(OUTPUT_FORMATS))
    option("-o", "--output-file", metavar="FILE", help="write to FILE instead of stdout")
    switch("--statistics", help="count the findings of each rule")
    switch("-q", "--quiet", help="print findings and errors, nothing else")
    switch("--exit-zero", help="exit with 0 even if there are findings")

    group = parser.add_argument_group("settings")
    config = group.add_mutually_exclusive_group()
    config.add_argument("--config", metavar="FILE", help="use FILE for every checked file")
    config.add_argument("--isolated", action="store_true", help="use no config file")
    group.add_argument("--python", metavar="PATH", help="the environment of `follow-packages`")
    group.add_argument("--no-cache", action="store_const", const=True, help="use no cache")
    group.add_argument("--cache-dir", metavar="DIR", help="default: .iterlint_cache")
    group.add_argument("-j", "--jobs", type=int, metavar="N", help="processes (default: all cores)")
    return parser
