"""The sentences that the rules share: the producer, the channel, what follows, and the fix."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from iterlint.contracts.describe import ITEM, text_marker
from iterlint.contracts.shapes import Fault, Item, Shape, Tag
from iterlint.rules.rule import Report, Rule

if TYPE_CHECKING:
    from iterlint.contracts.model import ErrorForm
    from iterlint.flow.consumer.fates import Fate

_AFTERWARDS = {
    "stops": "the stream stops after it",
    "continues": "the stream continues after it",
    "mixed": "the stream stops after some errors and continues after others",
    "raises": "the next step would raise, but the loop leaves before it",
}
_SLOT = re.compile(r"\{item\}\[(\d+)\]")


def report(rule: Rule, fate: Fate, ending: str, form: ErrorForm | None = None) -> Report:
    """A report whose message names the producer and the channel, and goes on with `ending`."""
    form = form or fate.form
    verb = "may hold" if fate.stream.parameter else "reports"
    message = f"`{fate.stream.name}` {verb} failures {_where(fate, form)}, {ending}"
    return Report(rule, fate.site, message, note(fate, form), advice(fate, form), form.emitter)


def reader(fate: Fate) -> str:
    if fate.consumer.via and fate.consumer.site:
        return f"`{fate.consumer.site.statement.scope.name}`"
    return {"loop": "this loop", "comprehension": "this loop"}.get(fate.consumer.kind, "this code")


def verb(fate: Fate) -> str:
    shape = fate.form.shape
    return "tests for" if _tag(shape) or _is_by_class(fate.form) else "reads"


def note(fate: Fate, form: ErrorForm | None = None) -> str:
    form = form or fate.form
    contract = fate.stream.contract
    sentences = [contract.note]
    if form.emitter:
        place = f"{os.path.basename(form.emitter.filename)}:{form.emitter.location.row}"
        is_declared = form.after_error == "unknown" and not contract.note
        how = "passed on" if contract.note else "declared" if is_declared else "yielded"
        sentences.append(f"the error is {how} at {place}")
    if contract.delivery == "stream" and contract.errors and fate.consumer.kind:
        outcome = "raises" if form.after_error == "raises" else contract.after_error
        is_vague = outcome == "mixed" and contract.note
        sentences.append(
            "the run may continue after it" if is_vague else _AFTERWARDS.get(outcome, "")
        )
    return "; ".join(filter(None, sentences))


def advice(fate: Fate, form: ErrorForm | None = None) -> str:
    form = form or fate.form
    consumer, check = fate.consumer, fill(form.check, fate)
    slots = _slot_names(fate) if _needs_only_slots(form.check) else ()
    if slots:
        naming = "" if slots == consumer.slot_names else f"unpack `{', '.join(slots)}`, and "
    else:
        name = _item_name(fate)
        naming = "" if name == consumer.item_name else f"name the item `{name}`, and "
    if consumer.kind == "loop":
        return f"{naming}begin the loop with `{check}`"
    if consumer.kind == "comprehension":
        return (
            f"make it a `for` loop, {naming}".removesuffix("and ")
            + f"and begin the loop with `{check}`"
        )
    if consumer.kind in ("next", "value"):
        return f"{naming.replace('the item', 'the result')}follow the call with `{check}`"
    items = "futures" if fate.stream.contract.runs == "futures" else "items"
    return f"loop over the {items} as `{', '.join(slots) or _item_name(fate)}`, with `{check}`"


def _needs_only_slots(template: str) -> bool:
    return ITEM not in _SLOT.sub("", _for_slots(template))


def fill(template: str, fate: Fate) -> str:
    """A channel or check in the consumer's own names."""
    slots = _slot_names(fate)
    if slots and _needs_only_slots(template):
        filled = _SLOT.sub(lambda found: slots[int(found[1])], _for_slots(template))
        return filled.replace("{slots}", ", ".join(slots))
    return template.replace(ITEM, _item_name(fate))


def _for_slots(template: str) -> str:
    return template.replace(f"RuntimeError({ITEM})", "RuntimeError({slots})")


def _item_name(fate: Fate) -> str:
    name = fate.consumer.item_name
    default = "result" if fate.stream.contract.delivery == "value" else "item"
    return name if name.strip("_") and fate.consumer.kind != "collect" else default


def _slot_names(fate: Fate) -> tuple[str, ...]:
    """The names that the item is unpacked into, with a real one for each that the check needs."""
    names = list(fate.consumer.slot_names)
    needed = sorted({int(index) for index in _SLOT.findall(fate.form.check + fate.form.channel)})
    if not needed or needed[-1] >= len(names) or not all(names):
        return ()
    is_flag = fate.form.check.startswith("if not")
    for count, index in enumerate(needed):
        if not names[index].strip("_"):
            names[index] = ("ok" if is_flag else "err") + (str(count + 1) if count else "")
    return tuple(names)


def _where(fate: Fate, form: ErrorForm) -> str:
    shape = form.shape
    if isinstance(shape, Fault):
        return "in its result" if fate.stream.contract.delivery == "value" else "as its items"
    if isinstance(shape, Item) and form.channel == ITEM:
        if shape.kind == "exception":
            return f"as `{shape.error_classes[0]}` items" if shape.closed else "as exception items"
        if shape.kind == "missing":
            return "as `None` items"
        if shape.error_classes:
            return f"as `{shape.error_classes[0]}` items"
        return f'as text that holds `"{text_marker(shape)}"`'
    slot = _SLOT.fullmatch(form.channel)
    if (
        slot
        and (not _slot_names(fate) or fate.consumer.error_name[:1] == "_")
        and not fate.consumer.item_name
    ):
        channel = f"slot {slot[1]} of each item"
    else:
        channel = f"`{fill(form.channel, fate)}`"
    if (tag := _tag(shape)) and form.channel != ITEM:
        value = tag.values[0]
        return (
            f"as `{value[1:]}` in {channel}"
            if value.startswith("=")
            else f'as `"{value}"` in {channel}'
        )
    return f"in {channel}"


def _tag(shape: Shape) -> Tag | None:
    if isinstance(shape, Item):
        return next(filter(None, (_tag(part) for _, part in shape.fields)), None)
    return shape if isinstance(shape, Tag) and shape.values else None


def _is_by_class(form: ErrorForm) -> bool:
    return form.channel == ITEM
