"""From rows in a notebook's joined code to cells, and rows within them."""

from __future__ import annotations

import os
import re

from iterlint.finding import Finding, Location
from iterlint.source.read import Source


def lines_as_written(source: Source) -> dict[int, str]:
    """By row, with the magics that were cut from them."""
    lines = dict(enumerate(source.text.split("\n"), 1))
    for row, (offset, magic) in source.cuts.items():
        lines[row] = lines[row][:offset] + magic + lines[row][offset:]
    return lines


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
        help=citation.sub(cited_in_cell, finding.help),
        # A span cannot name a cell, so within the notebook only the note points to the producer.
        related=None if related and related.filename == finding.filename else related,
    )
