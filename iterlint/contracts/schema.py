"""The TOML schema of a contract, as docs/contracts.md describes it."""

from __future__ import annotations

from typing import get_args

from iterlint.contracts.describe import describe
from iterlint.contracts.model import (
    AfterError,
    CallShape,
    Condition,
    ConditionTest,
    Contract,
    Delivery,
    Dropped,
    ErrorForm,
    Fingerprint,
    Reaction,
    Runs,
    ToolErrors,
    Transport,
    WireProtocol,
)
from iterlint.contracts.shapes import ELEMENTS, Fault, Item, Key, Known, Shape, Successes, Tag
from iterlint.contracts.table import Table
from iterlint.errors import UsageError

#: A contract needs one of these, to say which streams it is about.
SUBJECT_KEYS = ("calls", "call-shapes", "item-types", "stream-types", "fingerprints")
#: What `like` does not copy: these say which calls a contract is about, not how they behave.
IDENTITY_KEYS = ("id", "like", "enabled", *SUBJECT_KEYS, "when", "source")
STREAM_KEYS = (
    *IDENTITY_KEYS,
    *("delivery", "at", "errors", "after-error", "endless", "dropped", "settled-by", "runs"),
    *("tool-errors", "fix", "note", "title", "over", "vendor-keys", "carries", "frame-at"),
)
_ERROR_KEYS = (
    *("read", "false-on-error", "tag", "values", "success", "classes", "instance-of"),
    *("exception", "exception-classes", "truth-tells", "missing", "none", "known"),
    *("absent", "mapping", "closed", "length", "secondary", "successes", "success-count"),
    *("channel", "check", "unpacked-check", "before", "after", "imports"),
)
_TOOL_KEYS = (
    *("read", "known", "agent-arguments", "tools-argument", "hosted-tools", "watcher-arguments"),
    *("settings-argument", "limit-argument", "note", "help", "settings-class", "limit"),
)
_CONDITION_KEYS = ("argument", "position", "default", "is", "equals", "differs", "absent")
_DROPPED: tuple[Dropped, ...] = get_args(Dropped)
_FIXES: tuple[Reaction, ...] = ("raise", "log", "defer")
_CONDITION_TESTS: dict[str, ConditionTest] = {
    "is": "true",
    "equals": "equals",
    "differs": "differs",
    "absent": "absent",
}


def read_contract(table: Table, library: str = "", version: str = "") -> Contract:
    """Builds a contract from one `[[streams]]` table."""
    delivery: Delivery = table.choice("delivery", get_args(Delivery), "stream")
    after_error: AfterError = table.choice("after-error", get_args(AfterError), "unknown")
    endless = table.get("endless", bool, False)
    # A caller that has asked for errors as items does not want the first one to end the work.
    when = tuple(_condition(entry) for entry in table.tables("when", _CONDITION_KEYS))
    is_asked_for = any(c.test in ("true", "false") and not c.holds_for(c.default) for c in when)
    reaction: Reaction | None = "log" if is_asked_for and after_error == "continues" else None
    if "fix" in table:
        reaction = table.choice("fix", _FIXES, "raise")
    contract = Contract(
        id=table.get("id", str, "config"),
        errors=tuple(
            _error_form(entry)._replace(after_error=after_error, endless=endless, reaction=reaction)
            for entry in table.tables("errors", _ERROR_KEYS)
        ),
        calls=dotted_names(table, "calls"),
        call_shapes=tuple(
            CallShape(
                tuple(entry.required("method").split(".")),
                entry.strings("keywords"),
                entry.get("async", bool, False),
                entry.get("imports", str, ""),
            )
            for entry in table.tables("call-shapes", ("method", "keywords", "async", "imports"))
        ),
        item_types=dotted_names(table, "item-types"),
        stream_types=dotted_names(table, "stream-types"),
        protocol=_protocol(table),
        transport=_transport(table),
        when=when,
        delivery=delivery,
        at=_path(table, "at", table.get("at", str, ".")),
        dropped=table.choice("dropped", _DROPPED, _DROPPED[delivery != "stream"]),
        settled_by=table.strings("settled-by"),
        runs=table.choice("runs", get_args(Runs), "nothing"),
        tool_errors=_tool_errors(table),
        note=table.get("note", str, ""),
        enabled=table.get("enabled", bool, True),
        library=library,
        version=version,
        source=table.get("source", str, ""),
    )
    if not any(table.values.get(key) for key in SUBJECT_KEYS):
        table.reject("calls", f"is required, or one of `{'`, `'.join(SUBJECT_KEYS[1:])}`")
    if contract.protocol and not all(map(_is_frame, contract.errors)):
        table.reject("errors", "must describe JSON objects, with `mapping = true`")
    if "errors" not in table and contract.enabled and not contract.transport:
        table.reject("errors", "is required; write `errors = []` for a stream that raises")
    return contract


def dotted_names(table: Table, key: str) -> tuple[str, ...]:
    names = table.strings(key)
    for name in names:
        if "." not in name or not all(part.isidentifier() for part in name.split(".")):
            table.reject(key, f"must hold full names such as `package.module.name`, not `{name}`")
    return names


def _protocol(table: Table) -> WireProtocol | None:
    fingerprints = []
    for entry in table.tables("fingerprints", ("keys", "tags")):
        fingerprints.append(Fingerprint(entry.strings("keys"), entry.strings("tags")))
        if not any(fingerprints[-1]):
            entry.reject("keys", "is required, unless `tags` is given")
    if not fingerprints:
        return None
    return WireProtocol(
        table.get("title", str, "a known protocol"),
        tuple(fingerprints),
        table.strings("over") or ("http",),
        table.strings("vendor-keys"),
    )


def _is_frame(form: ErrorForm) -> bool:
    return isinstance(form.shape, Item) and form.shape.kind == "mapping"


def _transport(table: Table) -> Transport | None:
    if "carries" not in table:
        return None
    places = [_path(table, "frame-at", text) for text in table.strings("frame-at")]
    if any(len(place) != 1 for place in places):
        table.reject("frame-at", "must hold attributes or slots, not paths")
    return Transport(table.required("carries"), tuple(place[0] for place in places))


def _positions(condition: Table) -> tuple[tuple[str, int], ...]:
    by_call = condition.values.get("position")
    if not isinstance(by_call, dict):
        position = condition.count("position")
        return () if position is None else (("", position),)
    table = Table(by_call, f"{condition.where}.position", by_call)
    return tuple((name, table.count(name) or 0) for name in by_call)


def _condition(table: Table) -> Condition:
    tests = [test for key, test in _CONDITION_TESTS.items() if key in table]
    if len(tests) != 1:
        raise UsageError(f"`{table.where}` needs one of `is`, `equals`, `differs` and `absent`")
    test = tests[0]
    if not table.get("is", bool, True):
        test = "false"
    elif test == "absent" and not table.get("absent", bool, True):
        table.reject("absent", "can only be true")
    return Condition(
        table.required("argument"),
        test,
        _constant(table, test, table.values.get(test)),
        _positions(table),
        _constant(table, "default", table.values.get("default")),
    )


def _constant(table: Table, key: str, value: object) -> object:
    if value is not None and not isinstance(value, (bool, int, str)):
        table.reject(key, "must be a string, an integer, true or false")
    return value


def _path(table: Table, key: str, text: str) -> tuple[Key, ...]:
    if text == ".":
        return ()
    if not all(text.split(".")):
        table.reject(key, f"must be `.` or a path such as `result.error` or `1`, not `{text}`")
    return tuple(int(step) if step.isdecimal() else step for step in text.split("."))


def _leaves(table: Table) -> list[tuple[tuple[Key, ...], Shape]]:
    if ("tag" in table) != ("values" in table):
        table.reject("values" if "tag" in table else "tag", "is required: they go together")
    exact = table.strings("exception-classes")
    truth_tells = table.get("truth-tells", bool, False)
    shapes: dict[str, Shape] = {
        "tag": Tag(table.strings("values"), table.strings("success")),
        "exception": Item("exception", (), exact, closed=bool(exact), truth_tells=truth_tells),
        "missing": Item("missing", truth_tells=True),
        "false-on-error": Fault(truthy=False),
        "read": Fault(),
    }
    leaves = [
        (_path(table, key, text), shape)
        for key, shape in shapes.items()
        for text in table.strings(key)
    ]
    if not leaves and "classes" not in table:
        raise UsageError(f"`{table.where}` needs one of `classes`, `{'`, `'.join(shapes)}`")
    leaves += [(_path(table, "none", text), Known(None)) for text in table.strings("none")]
    for key in ("successes", "success-count"):
        shape = Successes(is_count=key == "success-count")
        leaves += [(_path(table, key, text), shape) for text in table.strings(key)]
    for text, value in table.get("known", dict, {}).items():
        leaves.append((_path(table, "known", text), Known(_constant(table, "known", value))))
    return leaves


def _tree(leaves: list[tuple[tuple[Key, ...], Shape]], mapping: bool) -> Shape:
    branches: dict[Key, list[tuple[tuple[Key, ...], Shape]]] = {}
    for path, shape in leaves:
        if not path:
            return shape
        branches.setdefault(path[0], []).append((path[1:], shape))
    fields = tuple((key, _tree(below, mapping)) for key, below in branches.items())
    if any(isinstance(key, int) for key in branches):
        return Item("tuple", fields)
    return Item("mapping" if mapping and ELEMENTS not in branches else "object", fields)


def _lacking(item: Item, path: tuple[Key, ...]) -> Item:
    if len(path) < 2:
        return item._replace(absent=(*item.absent, *map(str, path)))
    parts = dict(item.fields)
    inner = parts.get(path[0])
    parts[path[0]] = _lacking(inner if isinstance(inner, Item) else Item(), path[1:])
    return item._replace(fields=tuple(parts.items()))


def _error_form(table: Table) -> ErrorForm:
    shape = _tree(_leaves(table), table.get("mapping", bool, False))
    if isinstance(shape, Item) and shape.kind != "exception":
        shape = shape._replace(
            error_classes=table.strings("classes"),
            classes=table.strings("instance-of"),
            closed=table.get("closed", bool, False),
            length=table.count("length"),
        )
        for text in table.strings("absent"):
            shape = _lacking(shape, _path(table, "absent", text))
    channel, check = describe(shape)
    return ErrorForm(
        shape,
        table.get("channel", str, channel),
        table.get("check", str, check),
        secondary=table.get("secondary", bool, False),
        unpacked_check=table.get("unpacked-check", str, ""),
        before=table.get("before", str, ""),
        after=table.get("after", str, ""),
        imports=dotted_names(table, "imports"),
    )


def _tool_errors(stream: Table) -> ToolErrors | None:
    if "tool-errors" not in stream:
        return None
    table = Table(stream.values["tool-errors"], f"{stream.where}.tool-errors", _TOOL_KEYS)
    return ToolErrors(
        _error_form(table),
        table.strings("agent-arguments"),
        table.required("tools-argument"),
        table.strings("hosted-tools"),
        table.strings("watcher-arguments"),
        table.required("settings-argument"),
        table.required("limit-argument"),
        table.required("note"),
        table.required("help"),
        table.get("settings-class", str, ""),
        table.count("limit") or 0,
    )
