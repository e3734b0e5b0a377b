"""Whole definitions, lowered by LibCST visitors to plain nodes and a control-flow graph."""
