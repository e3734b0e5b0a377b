"""One abstract interpreter, and what is concluded from its runs."""
