"""Finds loops that never look at an error which an iterator delivers as an item."""

from typing import TYPE_CHECKING

__version__ = "0.1.0"
__all__ = ["Finding", "InternalError", "UsageError", "check_paths", "check_source"]

if TYPE_CHECKING:
    from iterlint.api import Finding, InternalError, UsageError, check_paths, check_source
else:

    def __getattr__(name: str) -> object:
        # Every worker process imports this package, and needs none of these.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from iterlint import api

        return getattr(api, name)
