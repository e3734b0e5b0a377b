"""Typed access to a TOML table, with messages that name the key at fault."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from typing import NoReturn, TypeVar

from iterlint.errors import UsageError

T = TypeVar("T")
Word = TypeVar("Word", bound=str)

_TYPE_NAMES = {
    bool: "true or false",
    int: "an integer",
    str: "a string",
    list: "a list",
    dict: "a table",
}


def suggestion(word: str, known: Collection[str]) -> str:
    """A clause that offers the nearest known word, or nothing."""
    import difflib  # Only a run that is about to fail pays for this import.

    close = difflib.get_close_matches(word, sorted(known), n=1)
    return f"; did you mean `{close[0]}`?" if close else ""


class Table:
    """A table that accepts only the given keys. `where` is its dotted name."""

    def __init__(self, values: object, where: str, keys: Collection[str]) -> None:
        if not isinstance(values, dict):
            raise UsageError(f"`{where}` must be a table")
        self.values: Mapping[str, object] = values
        self.where = where
        for key in values:
            if key not in keys:
                raise UsageError(f"unknown key `{where}.{key}`{suggestion(key, keys)}")

    def __contains__(self, key: str) -> bool:
        return key in self.values

    def reject(self, key: str, problem: str) -> NoReturn:
        raise UsageError(f"`{self.where}.{key}` {problem}")

    def get(self, key: str, kind: type[T], default: T) -> T:
        value = self.values.get(key, default)
        if type(value) is not kind:
            self.reject(key, f"must be {_TYPE_NAMES[kind]}")
        return value

    def required(self, key: str) -> str:
        if key not in self.values:
            self.reject(key, "is required")
        return self.get(key, str, "")

    def count(self, key: str) -> int | None:
        if key not in self.values:
            return None
        value = self.get(key, int, 0)
        if value < 0:
            self.reject(key, "must not be negative")
        return value

    def choice(self, key: str, choices: Collection[Word], default: Word) -> Word:
        value = self.get(key, str, default)
        if value not in choices:
            self.reject(key, f"must be one of {', '.join(choices)}, not `{value}`")
        return next(choice for choice in choices if choice == value)

    def strings(self, key: str) -> tuple[str, ...]:
        values = self.values.get(key, [])
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            self.reject(key, "must be a list of strings")
        return tuple(values)

    def tables(self, key: str, keys: Collection[str]) -> list[Table]:
        return [
            Table(values, f"{self.where}.{key}[{index}]", keys)
            for index, values in enumerate(self.get(key, list, []))
        ]
