"""The sentences that the rules share: the producer, the channel and what follows."""

from __future__ import annotations

import os
from typing import TYPE_CHECKING

from iterlint.contracts.describe import ITEM, slots_in, spelled, text_marker
from iterlint.contracts.shapes import Fault, Item, Shape, Tag
from iterlint.rules.rule import AddCheck, Report, Rule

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
    remedy = AddCheck(verdict, form)
    return Report(rule, verdict.site, message, note(verdict, form), remedy, form.emitter)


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


def fill(template: str, verdict: Verdict) -> str:
    """A channel in the consumer's own names."""
    slots = _slot_names(verdict)
    if not slots or template.count(ITEM) != len(slots_in(template)):
        return template.replace(ITEM, _item_name(verdict))
    for index in slots_in(template):
        template = template.replace(f"{ITEM}[{index}]", slots[index])
    return template


def _item_name(verdict: Verdict) -> str:
    if verdict.stream.contract.runs == "job":
        return "future"
    if decoder := verdict.decoder:
        return decoder.item_name or "frame"
    name = verdict.consumer.item_name
    default = "result" if verdict.stream.contract.delivery == "value" else "item"
    return name if name.strip("_") and verdict.consumer.kind != "collect" else default


def _slot_names(verdict: Verdict) -> tuple[str, ...]:
    """The names that the item is unpacked into, with a real one for each of the channel's."""
    names = list(verdict.consumer.slot_names)
    needed = sorted(set(slots_in(verdict.form.channel)))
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
