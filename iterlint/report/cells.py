"""From rows in a notebook's joined code to cells, and rows within them."""

from __future__ import annotations

import os
import re

from iterlint.finding import Edit, Finding, Fix, Location
from iterlint.source.read import Source


def lines_as_written(source: Source) -> dict[int, str]:
    """By row, with the magics that were cut from them."""
    lines = dict(enumerate(source.text.split("\n"), 1))
    for row, (offset, magic) in source.cuts.items():
        lines[row] = lines[row][:offset] + magic + lines[row][offset:]
    return lines


def with_fixes_that_fit(finding: Finding, source: Source) -> Finding:
    """In a notebook, a fix must stay in its cell and keep clear of magics, which it cannot see."""
    if not source.cell_starts:
        return finding
    cell, lines = source.in_cell(finding.location)[0], source.text.split("\n")

    def fits(edit: Edit) -> bool:
        rows = range(edit.location.row, edit.end_location.row + 1)
        replaces = edit.location != edit.end_location
        # A magic that runs no Python is read as `...`, and has another length.
        is_near = replaces or edit.location.column > 1
        return {source.in_cell(location)[0] for location in edit[:2]} == {cell} and not any(
            row in source.cuts or (is_near and "..." in lines[row - 1]) for row in rows
        )

    return finding._replace(fixes=tuple(f for f in finding.fixes if all(map(fits, f.edits))))


def _fix_in_cell(fix: Fix, source: Source, cell: int) -> Fix:
    return fix._replace(edits=tuple(source.edit_in_cell(edit, cell) for edit in fix.edits))


def finding_in_cell(finding: Finding, source: Source) -> Finding:
    """The finding, and the rows that its text cites, in terms of cells."""
    cell, start = source.in_cell(finding.location)
    if cell is None:
        return finding
    name = os.path.basename(finding.filename)
    related = finding.related

    def cited_in_cell(citation: re.Match[str]) -> str:
        cited_cell, (row, _) = source.in_cell(Location(int(citation["row"]), 1))
        if citation["name"]:
            return f"{name}:cell {cited_cell}:{row}"
        return f"line {row} of cell {cited_cell}"

    citation = re.compile(rf"(?:(?P<name>{re.escape(name)}):|\bline )(?P<row>[1-9]\d*)")
    return finding._replace(
        cell=cell,
        location=start,
        end_location=source.in_cell(finding.end_location, cell)[1],
        message=citation.sub(cited_in_cell, finding.message),
        note=citation.sub(cited_in_cell, finding.note),
        fixes=tuple(_fix_in_cell(fix, source, cell) for fix in finding.fixes),
        # A span cannot name a cell, so within the notebook only the note points to the producer.
        related=None if related and related.filename == finding.filename else related,
    )
