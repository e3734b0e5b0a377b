"""Doing to a source file what a finding's fix says."""

from iterlint import Finding
from iterlint.source.write import edited


def fixed(source: str, finding: Finding, kind: str | None = None) -> str:
    """With the fix of this kind, or else the preferred one."""
    (fix,) = (f for f in finding.fixes if (f.kind == kind if kind else f.is_preferred))
    return edited(source, fix.edits)
