"""The formats that people read: `full`, `concise` and the statistics."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence

from iterlint.finding import Finding
from iterlint.report.paths import display_path, place
from iterlint.report.terminal import BLUE, BOLD, CYAN, GREEN, RED, Terminal, printable, width_of
from iterlint.rules import RULES

#: Even in a log, a generated line of a million characters is cut.
_LONGEST_SNIPPET = 240


def concise(findings: Sequence[Finding], terminal: Terminal) -> str:
    return "".join(f"{heading(finding, terminal._replace(columns=None))}\n" for finding in findings)


def full(findings: Sequence[Finding], lines: Mapping[Finding, str], terminal: Terminal) -> str:
    """`lines` holds the line of source on which each finding starts."""
    return "".join(f"{_block(finding, lines[finding], terminal)}\n\n" for finding in findings)


def count_by_code(findings: Sequence[Finding]) -> list[tuple[str, int]]:
    """The most frequent first."""
    return Counter(sorted(finding.code for finding in findings)).most_common()


def statistics(findings: Sequence[Finding], terminal: Terminal) -> str:
    width = len(str(len(findings)))
    return "".join(
        f"{count:>{width}}  {terminal.paint(code, RED)}  {RULES[code].name}\n"
        for code, count in count_by_code(findings)
    )


def summary(findings: Sequence[Finding], baselined: int, stale: int, tests: int) -> str:
    reported, fixable = len(findings), sum(finding.is_fixable for finding in findings)
    verdict = f"Found {counted(reported, 'error')}." if reported else "All checks passed!"
    verdict += f" `--fix` can mend {fixable}." if fixable else ""
    accepted = f" The baseline accepts {counted(baselined, 'old finding')}." if baselined else ""
    entries, them = ("entry", "it") if stale == 1 else ("entries", "them")
    remark = f" The baseline has {stale} stale {entries}; `--prune-baseline` drops {them}."
    return f"{verdict}{accepted}{remark if stale else ''}{_left_out(tests)}\n"


def diff_summary(fixed: int, left: int) -> str:
    return f"Would fix {counted(fixed, 'error')}{f', and leave {left}' if left else ''}.\n"


def patch(diff: bytes, terminal: Terminal) -> str:
    """For a terminal, which must not obey what the files hold."""
    colours = {"+": GREEN, "-": RED, "@": CYAN}
    lines = [printable(line.decode(errors="replace").expandtabs(4)) for line in diff.splitlines()]
    return "".join(
        f"{terminal.paint(line, colours[line[0]]) if line[:1] in colours else line}\n"
        for line in lines
    )


def baseline_summary(path: str, accepted: int, refused: int, tests: int) -> str:
    new = f" It does not accept {counted(refused, 'new finding')}." if refused > 0 else ""
    name = printable(display_path(path))
    return f"{name} now accepts {counted(accepted, 'finding')}.{new}{_left_out(tests)}\n"


def _left_out(tests: int) -> str:
    """A sentence to add to a summary, or nothing."""
    them = "it" if tests == 1 else "them"
    remark = f" Left out {counted(tests, 'test file')}; `--check-tests` checks {them}."
    return remark if tests else ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def heading(finding: Finding, terminal: Terminal) -> str:
    where = printable(place(finding.filename, finding.cell, finding.location))
    rest = terminal.wrap(f"{finding.code} {printable(finding.message)}", width_of(where) + 1, 2)
    rest = rest.replace(finding.code, terminal.paint(finding.code, RED), 1)
    return f"{terminal.paint(where, BOLD)}:{rest}"


def remarks(finding: Finding) -> list[str]:
    """The note and the help, as plain lines."""
    labelled = {"note": finding.note, "help": finding.help}
    return [f"{label}: {printable(remark)}" for label, remark in labelled.items() if remark]


def _block(finding: Finding, line: str, terminal: Terminal) -> str:
    number = str(finding.location.row)
    margin = " " * len(number)
    rows = [heading(finding, terminal)]
    if line.strip():
        room = (terminal.columns or _LONGEST_SNIPPET) - len(f"{number} | ")
        shown, offset, length = _snippet(finding, line, max(room, 20))
        bar = terminal.paint(f"{margin} |", BLUE)
        rows += [
            bar,
            f"{terminal.paint(f'{number} |', BLUE)} {shown}",
            f"{bar} {' ' * offset}{terminal.paint('^' * length, RED)}",
        ]
    for label, remark in (("note", finding.note), ("help", finding.help)):
        if remark:
            start = len(f"{margin} = {label}:")
            lead = f"{terminal.paint(f'{margin} =', BLUE)} {terminal.paint(f'{label}:', CYAN)}"
            rows.append(lead + terminal.wrap(printable(remark), start, indent=start + 1))
    return "\n".join(rows)


def _snippet(finding: Finding, line: str, room: int) -> tuple[str, int, int]:
    """The line cut to `room` columns, and the offset and length of the finding within it."""
    start, end = finding.location, finding.end_location
    first, last = start.column - 1, end.column - 1 if end.row == start.row else len(line)
    before, marked, after = (
        printable(part.replace("\t", "    "))
        for part in (line[:first], line[first:last], line[last:].rstrip())
    )
    if width_of(before + marked + after) > room:
        before = before.lstrip()
    if width_of(before + marked) > room and width_of(before) > room // 2:
        before = "..." + _cut(before[::-1], room // 2 - 3)[::-1]
    shown = before + marked + after
    if width_of(shown) > room:
        shown = _cut(shown, room - 3) + "..."
    offset = width_of(before)
    return shown, offset, max(1, min(width_of(marked), room - offset))


def _cut(text: str, room: int) -> str:
    text = text[:room]
    while width_of(text) > room:
        text = text[:-1]
    return text
