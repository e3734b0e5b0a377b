"""Questions about names, answered from `vocabulary.toml`."""

from __future__ import annotations

import os
import re
from functools import cache, lru_cache

import tomli

_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")


@cache
def _lists() -> dict[str, frozenset[str]]:
    with open(os.path.join(os.path.dirname(__file__), "vocabulary.toml"), "rb") as file:
        return {name: frozenset(entries) for name, entries in tomli.load(file).items()}


@lru_cache(maxsize=8192)
def words(name: str) -> tuple[str, ...]:
    return tuple(word.lower() for word in _WORD_BREAK.split(name) if word)


def normalised(value: object) -> str:
    """One spelling for `"response.failed"`, `RESPONSE_FAILED` and `ResponseFailed`."""
    return "_".join(words(str(value)))


@cache
def names_failure(name: str) -> bool:
    """For a tag: `"run.failed"` and `"no_space_error"` do, and `"no_error"` does not."""
    found = words(name)
    return any(
        word in _lists()["error"] and before != "no"
        for before, word in zip(("", *found), found, strict=False)
    )


@cache
def names_error_class(name: str) -> bool:
    """`ParseError`, `Failure` and `ErrorEvent` do; `ErrorHandler` does not."""
    endings = (_lists()["error"] - {"errors"}) | _lists()["item"]
    return names_failure(name) and words(name)[-1] in endings


@cache
def names_what_failed(name: str) -> bool:
    """`"tool_error"` and `UploadFailed` do; `"error"` and `FailedEvent` do not."""
    return not set(words(name)) <= _lists()["error"] | _lists()["item"]


@cache
def names_exception_class(name: str) -> bool:
    found = words(name)[-2:]
    if found[-1:] == ("group",):
        return found[0] == "exception"
    return name[:1].isupper() and bool(found) and found[-1] in _lists()["exception-class"]


@cache
def names_success(name: str) -> bool:
    return not _lists()["success"].isdisjoint(words(name))


def usual_successes() -> tuple[str, ...]:
    return tuple(sorted(_lists()["success"]))


@cache
def is_error_key(key: object) -> bool:
    found = words(key) if isinstance(key, str) else ()
    if found and found[0] in _lists()["question"]:
        found = found[1:]
    if len(found) == 2 and found[1] in _lists()["detail"]:
        found = found[:1]
    return len(found) == 1 and found[0] in _lists()["holder"]


@cache
def is_kind_key(key: object) -> bool:
    return normalised(key) in _lists()["kind-keys"]


@cache
def is_status_key(key: object) -> bool:
    return normalised(key) in _lists()["status-keys"]


@cache
def is_success_key(key: object) -> bool:
    return normalised(key) in _lists()["success-keys"]


@cache
def is_text_key(key: object) -> bool:
    return normalised(key) in _lists()["text-keys"]
