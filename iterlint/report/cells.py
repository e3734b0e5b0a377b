"""From rows in a notebook's joined code to cells, and rows within them."""

from __future__ import annotations

from bisect import bisect_right

from iterlint.finding import Finding, Location
from iterlint.source.read import Source


def in_cell(source: Source, location: Location) -> tuple[int | None, Location]:
    """The cell, from 1, and the position in it. Outside a notebook there is no cell."""
    cell = bisect_right(source.cell_starts, location.row)
    if not cell:
        return None, location
    return cell, location._replace(row=location.row - source.cell_starts[cell - 1] + 1)


def finding_in_cell(finding: Finding, source: Source) -> Finding:
    cell, start = in_cell(source, finding.location)
    if cell is None:
        return finding
    end = finding.end_location
    end = end._replace(row=end.row - finding.location.row + start.row)
    return finding._replace(cell=cell, location=start, end_location=end)
