"""Finds loops that never look at an error which an iterator delivers as an item."""

__version__ = "0.1.0"
