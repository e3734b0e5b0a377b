"""Runs the installed engine on one path, and prints as JSON what the command line does not show."""

import argparse
import json
import os
from pathlib import Path
from unittest import mock

import libcst

from iterlint.config import DEFAULT_CODES, ConfigFinder
from iterlint.engine import Engine
from iterlint.linter import Linter
from iterlint.rules.housekeeping import NOT_ANALYSED


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path")
    parser.add_argument("--no-skipping", action="store_true")
    options = parser.parse_args()
    configs = ConfigFinder({"check-tests": True}, isolated=True)
    paths = Linter(configs).find_files([options.path], {}).files
    # One job, since the count sees only this process.
    engine = Engine({}, jobs=1, skip=not options.no_skipping, lists_streams=True)
    with mock.patch("libcst.parse_module", wraps=libcst.parse_module) as parser_calls:
        results = engine.check(paths)
    parsed_lines = sum(call.args[0].count("\n") for call in parser_calls.call_args_list)
    files = []
    for path in paths:
        result = results[path]
        findings = [finding for finding in result.findings if finding.code != NOT_ANALYSED.code]
        files.append(
            {
                "path": os.path.relpath(path),
                "lines": Path(path).read_bytes().count(b"\n"),
                "findings": [repr(finding) for finding in findings],
                "is_reported": any(finding.code in DEFAULT_CODES for finding in findings),
                "is_ordinary": not (result.findings or result.streams),
            }
        )
    print(json.dumps({"files": files, "parsed_lines": parsed_lines}))


if __name__ == "__main__":
    main()
