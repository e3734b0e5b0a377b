"""The words by which code speaks of errors. A word alone never makes a stream."""

from __future__ import annotations

import re

#: Found anywhere in text that may deal with an error.
MENTIONS_ERROR = re.compile(
    r"[EFef](?:rr(?<![a-z]err)|xc(?![hl]|ee|er)|ail|atal|RR(?<![A-Z]ERR)|XC(?![HL]|EE)|AIL|ATAL)"
)
#: Fields that say which kind of event an item is.
KIND_KEYS = ("type", "kind", "event", "event_type", "eventType", "tag")
#: Fields that say how something went.
STATUS_KEYS = ("status", "state", "outcome", "result")
#: Fields that are false on a failure.
SUCCESS_KEYS = ("ok", "success", "succeeded", "successful", "is_success", "is_ok")
#: Fields that hold the text of an item which is marked as an error.
TEXT_KEYS = (
    *("message", "msg", "content", "text", "detail", "details", "data", "body", "payload"),
    *("reason", "value"),
)

_ERROR_WORDS = frozenset(
    ("error", "errors", "errored", "err", "exception", "exc", "fail", "failed", "failure", "fatal")
)
_NOTICE_WORDS = frozenset(
    ("retry", "retrying", "warning", "warn", "notice", "info", "log", "debug", "progress")
)
_SUCCESS_WORDS = frozenset(
    ("ok", "success", "succeeded", "successful", "completed", "complete", "done", "passed")
)
_ITEM_WORDS = frozenset(
    (
        *("event", "chunk", "message", "response", "result", "item", "frame", "part", "record"),
        *("update", "packet", "data", "output", "content", "block"),
    )
)
_ERROR_KEY = re.compile(
    r"(is_|has_)?(error|err|exception|exc|failure|failed)"
    r"(_?(message|msg|code|text|type|details?|info|reason|str))?"
)
_EXCEPTION_CLASS = re.compile(r"(Error|Exception|ExceptionGroup|Interrupt|Exit|Warning|Timeout)\Z")
_WORD_BREAK = re.compile(r"[\W_]+|(?<=[a-z])(?=[A-Z])")
_LISTENERS = ("handler", "callback", "listener", "observer")
_OUTCOME_WORDS = frozenset(("final", "last", "result", "outcome", "status", "error", "errors"))
_CHAINS = (["exception", "chain"], ["error", "chain"], ["exc", "chain"])
_LISTS_PROBLEMS = frozenset(
    ("errors", "exceptions", "failures", "problems", "violations", "issues", "warnings")
)


def words(name: str) -> list[str]:
    return [word.lower() for word in _WORD_BREAK.split(name) if word]


def normalised(value: object) -> str:
    """One spelling for `"response.failed"`, `RESPONSE_FAILED` and `ResponseFailed`."""
    return "_".join(words(str(value)))


def names_error(name: str) -> bool:
    found = words(name)
    return (
        not _ERROR_WORDS.isdisjoint(found) and _NOTICE_WORDS.isdisjoint(found) and "no" not in found
    )


def names_notice(name: str) -> bool:
    return not _NOTICE_WORDS.isdisjoint(words(name))


def names_failure(name: str) -> bool:
    """For a tag or class. An agent's failed tool is news for its model, not a failed stream."""
    return names_error(name) and "tool" not in words(name)


def names_success(name: str) -> bool:
    return not _SUCCESS_WORDS.isdisjoint(words(name))


def names_problem_list(name: str) -> bool:
    """Whether a function is named like one whose items are all errors."""
    found = words(name)
    is_list = not _LISTS_PROBLEMS.isdisjoint(found[-1:]) or found[-2:] in _CHAINS
    return is_list and {"with", "and", "or", "without"}.isdisjoint(found)


def names_listener(name: str) -> bool:
    """`on_event`, `event_handler`, `callbacks`."""
    parts = words(name)
    return name.startswith("on_") or (bool(parts) and parts[-1].rstrip("s") in _LISTENERS)


def names_outcome_getter(name: str) -> bool:
    """`get_final_response`, `get_last_run`."""
    parts = words(name)
    return parts[:1] == ["get"] and not _OUTCOME_WORDS.isdisjoint(parts)


def is_error_key(key: object) -> bool:
    return isinstance(key, str) and _ERROR_KEY.fullmatch(normalised(key)) is not None


def names_exception_class(name: str) -> bool:
    return _EXCEPTION_CLASS.search(name) is not None


def names_error_class(name: str) -> bool:
    """`ParseError`, `Failure` and `ErrorEvent` do; `ErrorHandler` does not."""
    last = words(name)[-1:]
    return names_failure(name) and not (_ERROR_WORDS - {"errors"} | _ITEM_WORDS).isdisjoint(last)


def names_error_type(name: str) -> bool:
    """Whether a class in an annotation makes its items errors."""
    return name.endswith(("Error", "Exception")) or (name[:1].isupper() and names_error_class(name))
