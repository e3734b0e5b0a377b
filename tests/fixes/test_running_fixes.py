"""On a project's own producers, each fix clears the finding and works when run."""

from contextlib import nullcontext

import pytest
from advice import fixed

import iterlint

TEMPLATE = """\
import enum
import json
from dataclasses import dataclass
from typing import NamedTuple


class Kind(enum.Enum):
    TEXT = 1
    ERROR = 2


@dataclass
class Event:
    kind: Kind
    text: str = ""


@dataclass
class Result:
    text: str = ""
    error: Exception | None = None


class Outcome(NamedTuple):
    text: str
    error: Exception | None


@dataclass
class TextEvent:
    text: str


@dataclass
class ErrorEvent:
    message: str


def produce(read):
    try:
        text = read()
    except OSError as exc:
        yield {failure}
    else:
        yield {success}


def consume(read):
    for {target} in produce(read):
        {body}
"""

# The item on success, the item on failure, the loop's target and the loop's body.
CASES = {
    "whole pair": ("text, None", "None, exc", "item", "print(item[0])"),
    "unread slot": ("text, None", "None, exc", "text, err", "print(text)"),
    "underscored slot": ("text, None", "None, exc", "text, _err", "print(text)"),
    "error first": ("None, text", "str(exc), None", "item", "print(item[1])"),
    "nested pair": ("1, (text, None)", "1, (None, exc)", "n, pair", "print(n, pair[0])"),
    "drained": ("text, None", "None, exc", "_", "pass"),
    "exception": ("text", "exc", "item", "print(item.upper())"),
    "exception in a slot": ("1, text", "1, exc", "n, item", "print(n, item.upper())"),
    "field": ("Result(text)", "Result(error=exc)", "result", "print(result.text)"),
    "named tuple": ("Outcome(text, None)", "Outcome('', exc)", "row", "print(row.text)"),
    "enum tag": ("Event(Kind.TEXT, text)", "Event(Kind.ERROR)", "event", "print(event.text)"),
    "class": ("TextEvent(text)", "ErrorEvent(str(exc))", "event", "print(event.text)"),
    "key": ("{'text': text}", "{'error': str(exc)}", "row", "print(row.get('text'))"),
    "key that is None on success": (
        "{'text': text, 'error': None}",
        "{'text': '', 'error': str(exc)}",
        "row",
        "print(row['text'])",
    ),
    "nested key": (
        "{'id': 1, 'data': {'text': text}}",
        "{'id': 1, 'data': {'error': str(exc)}}",
        "row",
        "print(row['id'])",
    ),
    "tag": (
        "{'type': 'text', 'text': text}",
        "{'type': 'error', 'message': str(exc)}",
        "event",
        "print(event.get('text'))",
    ),
    "tag that only errors have": (
        "{'text': text}",
        "{'type': 'error'}",
        "event",
        "print(event.get('text'))",
    ),
    "success flag": (
        "{'success': True, 'text': text}",
        "{'success': False, 'error': str(exc)}",
        "row",
        "print(row.get('text'))",
    ),
    "dict among strings": ("text", "{'error': str(exc)}", "_", "pass"),
    "JSON text": (
        "json.dumps({'type': 'text', 'text': text})",
        "json.dumps({'type': 'error', 'message': str(exc)})",
        "line",
        "print(json.loads(line).get('text'))",
    ),
}


def fail():
    raise OSError("connection lost")


@pytest.mark.parametrize(("success", "failure", "target", "body"), CASES.values(), ids=list(CASES))
@pytest.mark.parametrize("kind", ["raise", "log", "defer"])
def test_a_fix_sees_the_failure(success, failure, target, body, kind, caplog):
    source = TEMPLATE.format(success=success, failure=failure, target=target, body=body)
    (finding,) = iterlint.check_source(source, isolated=True)
    repaired = fixed(source, finding, kind)
    assert iterlint.check_source(repaired, isolated=True) == []

    namespace = {"__name__": __name__}
    exec(repaired, namespace)
    namespace["consume"](lambda: "hello")
    assert not caplog.records
    with nullcontext() if kind == "log" else pytest.raises((RuntimeError, OSError)):
        namespace["consume"](fail)
    assert len(caplog.records) == (kind == "log")
