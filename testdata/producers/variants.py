"""Errors told apart by an enum tag or by their class."""

import enum
from dataclasses import dataclass
from functools import singledispatch
from typing import Literal, assert_never


class Kind(str, enum.Enum):
    TEXT = "text"
    DONE = "done"
    ERROR = "error"

    @property
    def is_failure(self):
        return self is Kind.ERROR


@dataclass
class Event:
    kind: Kind
    data: str = ""


def tagged(model):
    try:
        for text in model:
            yield Event(Kind.TEXT, text)
    except OSError as exc:
        yield Event(Kind.ERROR, str(exc))
    else:
        yield Event(Kind.DONE)


def text_member_only(model):
    return [event.data for event in tagged(model) if event.kind is Kind.TEXT]  # expect: ITL201


def match_omits_the_member(model):
    for event in tagged(model):  # expect: ITL201
        match event.kind:
            case Kind.TEXT:
                print(event.data)
            case Kind.DONE:
                return


def error_member(model):
    return any(event.kind is Kind.ERROR for event in tagged(model))


def member_value(model):
    return any(event.kind.value == "error" for event in tagged(model))


def member_name(model):
    return any(event.kind.name == "ERROR" for event in tagged(model))


def string_enum_equals_its_value(model):
    return any(event.kind == "error" for event in tagged(model))


def property_of_the_member(model):
    return any(event.kind.is_failure for event in tagged(model))


def member_in_a_keyword_pattern(model):
    for event in tagged(model):
        match event:
            case Event(kind=Kind.ERROR):
                raise RuntimeError("generation failed")


def error_text_is_published_like_any_other(model, out):
    for event in tagged(model):
        out.write(event.data)


class State(enum.Enum):
    RUNNING = enum.auto()
    COMPLETED = enum.auto()
    FAILED = enum.auto()


@dataclass
class Status:
    step: str
    state: State


def statuses(job):
    for step in job:
        if step.run():
            yield Status(step.name, State.COMPLETED)
        else:
            yield Status(step.name, State.FAILED)


def names_only(job):
    return [status.step for status in statuses(job)]  # expect: ITL201


def not_completed(job):
    return [status.step for status in statuses(job) if status.state != State.COMPLETED]


class Base:
    pass


@dataclass
class TextEvent(Base):
    text: str
    type: Literal["text"] = "text"


@dataclass
class ErrorEvent(Base):
    message: str
    type: Literal["error"] = "error"


def classes(model):
    try:
        for text in model:
            yield TextEvent(text)
    except OSError as exc:
        yield ErrorEvent(str(exc))


def text_class_only(model):
    return [event.text for event in classes(model) if isinstance(event, TextEvent)]  # expect: ITL201


def match_omits_the_class(model):
    for event in classes(model):  # expect: ITL201
        match event:
            case TextEvent(text=text):
                print(text)


def class_name_dispatch_omits_it(model):
    for event in classes(model):  # expect: ITL201
        if type(event).__name__ == "TextEvent":
            print(event.text)


def common_base_is_no_check(model):
    for event in classes(model):  # expect: ITL201
        if isinstance(event, Base):
            print(getattr(event, "text", ""))


def error_class(model):
    return any(isinstance(event, ErrorEvent) for event in classes(model))


def error_class_by_name(model):
    return any(event.__class__.__name__ == "ErrorEvent" for event in classes(model))


def default_tag_of_the_class(model):
    return any(event.type == "error" for event in classes(model))


def field_that_only_errors_have(model):
    return any(hasattr(event, "message") for event in classes(model))


def exhaustive_match(model):
    for event in classes(model):
        match event:
            case TextEvent():
                print(event.text)
            case _:
                assert_never(event)


@singledispatch
def render(event):
    pass


@render.register
def _(event: ErrorEvent):
    raise RuntimeError(event.message)


def single_dispatch(model):
    for event in classes(model):
        render(event)


def table_of_classes(model, on_text, on_error):
    handlers = {TextEvent: on_text, ErrorEvent: on_error}
    for event in classes(model):
        handlers[type(event)](event)


def error_in_slot_zero(model):
    try:
        for text, usage in model:
            yield TextEvent(text), usage
    except OSError as exc:
        yield ErrorEvent(str(exc)), None


def none_is_not_the_error_slot(model):
    for event, _ in error_in_slot_zero(model):
        if isinstance(event, ErrorEvent):
            raise RuntimeError(event.message)
