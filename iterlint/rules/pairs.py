"""ITL1xx: streams of `(value, error)` tuples."""

from __future__ import annotations

from typing import TYPE_CHECKING

from iterlint.contracts.shapes import Fault, Item, Shape, Tag
from iterlint.rules import wording
from iterlint.rules.rule import MoveCheck, Report, Rule

if TYPE_CHECKING:
    from iterlint.analysis.verdicts import Verdict

_PAGES = """\
def pages(api):
    for cursor in api.cursors():
        try:
            yield api.get(cursor), None
        except OSError as exc:
            yield None, exc


def show(api):
"""
_CHECKED = f"""{_PAGES}\
    for page, err in pages(api):
        if err:
            raise err
        print(page.title)
"""

ERROR_NOT_UNPACKED = Rule(
    "ITL101",
    "error-not-unpacked",
    True,
    "One loop variable takes `(value, error)` items, and the error slot is never reached.",
    """\
Each item is a tuple with a slot for the error. The loop takes the tuple whole and reads only its
other slots, so a failed item passes for a good one whose value is `None`.

Unpack the item and test the error first. Indexing the error slot, or passing the whole item on,
also counts.""",
    bad=f"""{_PAGES}\
    for item in pages(api):
        print(item[0])
""",
    good=_CHECKED,
)

ERROR_DISCARDED = Rule(
    "ITL102",
    "error-discarded",
    True,
    "The error slot is bound to `_`, `_name` or `*_` and not read.",
    """\
An underscore is not consent: the fix for an unused loop variable (B007) renames `err` to `_err`
without anyone deciding that the error does not matter.

Name the error and test it. To drop errors on purpose, write `# noqa: ITL102` on the line.""",
    bad=f"""{_PAGES}\
    for page, _ in pages(api):
        print(page)
""",
    good=_CHECKED,
)

ERROR_UNREAD = Rule(
    "ITL103",
    "error-unread",
    True,
    "The error slot is bound to a name that is never read.",
    """\
The loop names the error and then forgets it. The binding counts, not the name: an `err` that
another loop reads is another `err`. A `try` around the loop does not help, as nothing is raised.

Test the error in the loop, or after it if the stream stops at the first error.""",
    bad=f"""{_PAGES}\
    for page, err in pages(api):
        print(page)
""",
    good=_CHECKED,
)

VALUE_BEFORE_CHECK = Rule(
    "ITL104",
    "value-before-check",
    True,
    "The value is dereferenced before the error is tested, and is `None` on error.",
    """\
On a failure the loop dies with `'NoneType' object has no attribute ...` before it reaches its own
check, and the real cause is lost.

Move the check above the first use of the value.""",
    bad=f"""{_PAGES}\
    for page, err in pages(api):
        title = page.title
        if err:
            raise err
        print(title)
""",
    good=_CHECKED,
)


def lost_slot(verdict: Verdict) -> Report | None:
    """ITL101, ITL102 and ITL103, if the items are tuples with a slot for the error."""
    slots = _slots(verdict.form.shape)
    has_slot = verdict.consumer.error_name or any(isinstance(p, Fault) for p in slots)
    if not has_slot or any(isinstance(p, Tag) for p in slots):
        return None
    name, reader = verdict.consumer.error_name, wording.reader(verdict)
    if not name:
        return wording.report(ERROR_NOT_UNPACKED, verdict, f"which {reader} never reads")
    if name.startswith("_"):
        return wording.report(ERROR_DISCARDED, verdict, f"which {reader} discards as `{name}`")
    return wording.report(ERROR_UNREAD, verdict, f"which {reader} never reads")


def value_before_check(verdict: Verdict) -> Report | None:
    use = verdict.early_use
    if not use or not verdict.unreached_check or not verdict.consumer.error_name:
        return None
    message = (
        f"this value is `None` when `{verdict.stream.name}` reports a failure, "
        f"and is used before `{verdict.consumer.error_name}` is tested"
    )
    note, related = wording.note(verdict), verdict.form.emitter
    return Report(VALUE_BEFORE_CHECK, use, message, note, MoveCheck(verdict), related)


def _slots(shape: Shape) -> list[Shape]:
    """The slots of a tuple, and of the tuples in it."""
    own = [p for key, p in shape.fields if isinstance(key, int)] if isinstance(shape, Item) else []
    return own + [inner for slot in own for inner in _slots(slot)]
