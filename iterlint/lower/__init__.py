"""From one LibCST statement to plain nodes. Nothing further down sees a CST."""
