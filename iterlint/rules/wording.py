"""The sentences that the rules share: the producer, the channel, what follows, and the fix."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from iterlint.contracts.describe import ITEM, slots_in, spelled, text_marker
from iterlint.contracts.shapes import Fault, Item, Shape, Tag
from iterlint.rules.rule import Report, Rule

if TYPE_CHECKING:
    from iterlint.analysis.verdicts import Verdict
    from iterlint.contracts.model import ErrorForm

_AFTERWARDS = {
    "stops": "the stream stops after it",
    "continues": "the stream continues after it",
    "mixed": "the stream stops after some errors and continues after others",
    "raises": "the next step would raise, but the loop leaves before it",
}


def report(rule: Rule, verdict: Verdict, ending: str, form: ErrorForm | None = None) -> Report:
    """A report whose message names the producer and the channel, and goes on with `ending`."""
    form = form or verdict.form
    message = f"{channel(verdict, form)}, {ending}"
    return Report(
        rule, verdict.site, message, note(verdict, form), advice(verdict, form), form.emitter
    )


def channel(verdict: Verdict, form: ErrorForm | None = None) -> str:
    """The producer, and where it puts its errors."""
    verb = "may hold" if verdict.stream.is_parameter else "reports"
    if protocol := verdict.stream.contract.protocol:
        verb = f"looks like {protocol.title} and {verb}"
    return f"`{verdict.stream.name}` {verb} failures {_where(verdict, form or verdict.form)}"


def reader(verdict: Verdict) -> str:
    if verdict.consumer.via:
        return f"`{verdict.consumer.site.scope.named.name}`"
    return "this loop" if verdict.consumer.kind in ("loop", "comprehension") else "this code"


def verb(verdict: Verdict) -> str:
    shape = verdict.form.shape
    return "tests for" if _tag(shape) or _is_by_class(verdict.form) else "reads"


def note(verdict: Verdict, form: ErrorForm | None = None) -> str:
    form = form or verdict.form
    contract = verdict.stream.contract
    sentences = [contract.note]
    if form.emitter:
        filename, location, _ = form.emitter.span
        place = f"{os.path.basename(filename)}:{location.row}"
        is_declared = form.after_error == "unknown" and not contract.note
        how = "passed on" if contract.note else "declared" if is_declared else "yielded"
        sentences.append(f"the error is {how} at {place}")
    if contract.delivery == "stream" and contract.errors and verdict.consumer.kind != "none":
        outcome = "raises" if form.after_error == "raises" else contract.after_error
        is_vague = outcome == "mixed" and contract.note
        sentences.append(
            "the run may continue after it" if is_vague else _AFTERWARDS.get(outcome, "")
        )
    return "; ".join(filter(None, sentences))


def advice(verdict: Verdict, form: ErrorForm | None = None) -> str:
    form = form or verdict.form
    consumer, template = verdict.decoder or verdict.consumer, _check(verdict, form)
    check = fill(template, verdict)
    slots = _slot_names(verdict) if _needs_only_slots(template) else ()
    if slots:
        naming = "" if slots == consumer.slot_names else f"unpack `{', '.join(slots)}`, and "
    else:
        name = _item_name(verdict)
        naming = "" if name == consumer.item_name else f"name the item `{name}`, and "
    if verdict.stream.contract.runs == "job":  # To ask at once would run the jobs one by one.
        return f"keep each result as `future`, and once all are started, ask each with `{check}`"
    start = f"begin the loop with `{check}`"
    if form.after:
        start = f"put `{form.before}` before the loop, {start}, and follow it with `{form.after}`"
    if consumer.kind == "loop":
        return f"{naming}{start}"
    if consumer.kind == "comprehension":
        return f"make it a `for` loop, {naming}".removesuffix("and ") + f"and {start}"
    if consumer.kind == "decode":
        return f"{naming.replace('item', 'frame', 1)}follow its decoding with `{check}`"
    if form.after:
        check = f"{form.before}`, `{check}` for each item, and then `{form.after}"
    if consumer.kind in ("take", "value"):
        return f"{naming.replace('the item', 'the result')}follow the call with `{check}`"
    items = "futures" if verdict.stream.contract.runs == "futures" else "items"
    return f"loop over the {items} as `{', '.join(slots) or _item_name(verdict)}`, with `{check}`"


def _check(verdict: Verdict, form: ErrorForm) -> str:
    return (verdict.consumer.slot_names and form.unpacked_check) or form.check


def _needs_only_slots(template: str) -> bool:
    text = _for_slots(template)
    return text.count(ITEM) == len(slots_in(text))


def fill(template: str, verdict: Verdict) -> str:
    """A channel or check in the consumer's own names."""
    slots = _slot_names(verdict)
    if slots and _needs_only_slots(template):
        filled = _for_slots(template)
        for index in slots_in(filled):
            filled = filled.replace(f"{ITEM}[{index}]", slots[index])
        return filled.replace("{slots}", ", ".join(slots))
    return template.replace(ITEM, _item_name(verdict))


def _for_slots(template: str) -> str:
    return template.replace(f"RuntimeError({ITEM})", "RuntimeError({slots})")


def _item_name(verdict: Verdict) -> str:
    if verdict.stream.contract.runs == "job":
        return "future"
    if decoder := verdict.decoder:
        return decoder.item_name or "frame"
    name = verdict.consumer.item_name
    default = "result" if verdict.stream.contract.delivery == "value" else "item"
    return name if name.strip("_") and verdict.consumer.kind != "collect" else default


def _slot_names(verdict: Verdict) -> tuple[str, ...]:
    """The names that the item is unpacked into, with a real one for each that the check needs."""
    names = list(verdict.consumer.slot_names)
    needed = sorted(set(slots_in(_check(verdict, verdict.form) + verdict.form.channel)))
    if not needed or needed[-1] >= len(names) or not all(names):
        return ()
    is_flag = verdict.form.check.startswith("if not")
    for count, index in enumerate(needed):
        if not names[index].strip("_"):
            names[index] = ("ok" if is_flag else "err") + (str(count + 1) if count else "")
    return tuple(names)


def _where(verdict: Verdict, form: ErrorForm) -> str:
    shape = form.shape
    if isinstance(shape, Fault):
        return "in its result" if verdict.stream.contract.delivery == "value" else "as its items"
    if isinstance(shape, Item) and form.channel == ITEM:
        if shape.kind == "exception":
            return f"as `{shape.error_classes[0]}` items" if shape.closed else "as exception items"
        if shape.kind == "missing":
            return "as `None` items"
        if shape.error_classes:
            return f"as `{shape.error_classes[0]}` items"
        return f'as text that holds `"{text_marker(shape)}"`'
    slots = slots_in(form.channel)
    if (
        slots
        and form.channel == f"{ITEM}[{slots[0]}]"
        and (not _slot_names(verdict) or verdict.consumer.error_name[:1] == "_")
        and not verdict.consumer.item_name
    ):
        channel = f"slot {slots[0]} of each item"
    else:
        channel = f"`{fill(form.channel, verdict)}`"
    if (tag := _tag(shape)) and form.channel != ITEM:
        return f"as `{spelled(tag)}` in {channel}"
    return f"in {channel}"


def _tag(shape: Shape) -> Tag | None:
    if isinstance(shape, Item):
        return next(filter(None, (_tag(part) for _, part in shape.fields)), None)
    return shape if isinstance(shape, Tag) and shape.values else None


def _is_by_class(form: ErrorForm) -> bool:
    return form.channel == ITEM
