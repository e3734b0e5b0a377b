"""The many ways to look at an error, and what only resembles one."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from operator import attrgetter
from claude_agent_sdk import AssistantMessage, ClaudeSDKClient, ResultMessage, SystemMessage, ToolResultBlock
from openai import OpenAI


def events(model):
    try:
        for token in model.tokens():
            yield {"type": "text", "text": token}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}
        return
    yield {"type": "done"}


@dataclass
class Result:
    url: str
    body: str = ""
    error: Exception | None = None


def results(http, urls):
    for url in urls:
        try:
            yield Result(url, body=http.get(url))
        except OSError as exc:
            yield Result(url, error=exc)


TERMINAL = frozenset({"error", "cancelled"})
QUIET = ("text", "done")


class Kinds:
    FAILED = "error"


def by_get(model):
    return any(event.get("type") == "error" for event in events(model))


def constant_on_the_left(model):
    return any("error" == event["type"] for event in events(model))


def in_a_named_set(model):
    return any(event["type"] in TERMINAL for event in events(model))


def not_in_the_successes(model):
    for event in events(model):
        if event["type"] not in QUIET:
            raise RuntimeError("generation failed")


def class_constant(model):
    return any(event["type"] == Kinds.FAILED for event in events(model))


def compared_with_an_unknown_value(model, wanted):
    return any(event["type"] == wanted for event in events(model))


def lowered(model):
    return any(str(event.get("type", "")).lower() == "error" for event in events(model))


def by_suffix(model):
    return any(event["type"].endswith("error") for event in events(model))


def by_substring(model):
    return any("err" in event["type"] for event in events(model))


def by_regex(model):
    return any(re.match("error|fail", event["type"]) for event in events(model))


def tag_defaulted_with_or(model):
    for event in events(model):
        kind = event.get("event") or event.get("type") or ""
        if kind == "error":
            raise RuntimeError("generation failed")


def tag_popped(model):
    for event in events(model):
        if event.pop("type") == "error":
            raise RuntimeError("generation failed")


def tag_unpacked_with_others(model):
    for event in events(model):
        kind, text = event["type"], event.get("text")
        if kind == "error":
            raise RuntimeError("generation failed")
        print(text)


def tags_counted(model):
    counts = Counter(event["type"] for event in events(model))
    if counts["error"]:
        raise RuntimeError("generation failed")


def grouped_in_a_dict(model):
    groups = defaultdict(list)
    for event in events(model):
        groups[event["type"]].append(event)
    if groups["error"]:
        raise RuntimeError("generation failed")


def message_key(model):
    return [event["message"] for event in events(model) if "message" in event]


def mapping_pattern(model):
    for event in events(model):
        match event:
            case {"type": "text", "text": text}:
                print(text)
            case {"type": "error"}:
                raise RuntimeError("generation failed")


def mapping_pattern_omits_it(model):
    for event in events(model):  # expect: ITL201
        match event:
            case {"type": "text", "text": text}:
                print(text)


def or_pattern(model):
    for event in events(model):
        match event["type"]:
            case "error" | "cancelled":
                raise RuntimeError("generation failed")


def pattern_guard(model):
    for event in events(model):
        match event:
            case {"type": kind} if kind in TERMINAL:
                raise RuntimeError("generation failed")


def every_key_is_walked(model):
    for event in events(model):
        for key, value in event.items():
            print(key, value)


def by_getattr(http, urls):
    return any(getattr(result, "error", None) for result in results(http, urls))


def by_getattr_in_a_loop(http, urls):
    for result in results(http, urls):
        for name in ("url", "error"):
            print(getattr(result, name))


def by_attrgetter(http, urls):
    return any(map(attrgetter("error"), results(http, urls)))


def by_instance_dict(http, urls):
    return any(result.__dict__["error"] for result in results(http, urls))


def keyword_pattern(http, urls):
    for result in results(http, urls):
        match result:
            case Result(error=None):
                print(result.body)
            case _:
                raise RuntimeError(result.url)


def writing_is_not_reading(http, urls):
    for result in results(http, urls):  # expect: ITL201
        result.error = None
        print(result.body)


def the_word_in_the_content(model):
    for event in events(model):  # expect: ITL201
        if "error" in event.get("text", ""):
            raise RuntimeError("the model mentions an error")


def tag_of_another_event(model, last):
    for event in events(model):  # expect: ITL201
        if last["type"] == "error":
            return
        print(event.get("text"))


def raise_if_failed(event):
    if event["type"] == "error":
        raise RuntimeError(event["message"])


def validate(*, event):
    raise_if_failed(event)
    return event


def text_of(event):
    return event.get("text", "")


def is_failure(kind):
    return kind == "error"


def helper_two_calls_deep(model):
    for event in events(model):
        event = validate(event=event)
        print(text_of(event))


def helper_gets_the_tag(model):
    return any(is_failure(event["type"]) for event in events(model))


def helper_ignores_it(model):
    return [text_of(event) for event in events(model)]  # expect: ITL201


def compare(previous, current):
    raise_if_failed(previous)
    print(current.get("text"))


def helper_checks_its_other_argument(model, start):
    for event in events(model):  # expect: ITL201
        compare(start, event)


def show_fields(type, text="", message=None):
    print(text or message)


def helper_gets_the_fields(model):
    for event in events(model):
        show_fields(**event)


def check_all(*found):
    for event in found:
        raise_if_failed(event)


def helper_takes_varargs(model):
    for event in events(model):
        check_all(event)


def print_texts(stream):
    for event in stream:  # expect: ITL201
        print(event.get("text"))


def helper_drops_the_stream(model):
    print_texts(events(model))


def second_caller_adds_no_finding(model):
    print_texts(events(model))


def checked(stream):
    for event in stream:
        raise_if_failed(event)
        yield event


def helper_checks_the_stream(model):
    return [text_of(event) for event in checked(events(model))]


def print_bodies(found):
    for result in found:
        print(result.body)


def list_checked_before_a_helper_reads_it(http, urls):
    found = list(results(http, urls))
    assert not any(result.error for result in found)
    print_bodies(found)


def collected_and_never_checked(model):
    found = []
    for event in events(model):  # expect: ITL201
        found.append(event)
    return len(found)


def collected_then_checked(model):
    found = []
    for event in events(model):
        found += [event]
    for event in found:
        raise_if_failed(event)


def collected_by_key_then_checked(http, urls):
    by_url = {result.url: result for result in results(http, urls)}
    return [url for url in urls if by_url[url].error]


def nested_helper_keeps_it(model):
    last = None

    def remember(event):
        nonlocal last
        last = event

    for event in events(model):
        remember(event)
    raise_if_failed(last)


class Console:
    @staticmethod
    def check(event):
        raise_if_failed(event)

    def on_text(self, event):
        print(event["text"])

    def on_error(self, event):
        raise RuntimeError(event["message"])

    def on_event(self, event):
        """Subclasses override this."""

    def handle(self, event):
        raise NotImplementedError

    def static_helper(self, model):
        for event in events(model):
            self.check(event)

    def getattr_dispatch(self, model):
        for event in events(model):
            getattr(self, "on_" + event["type"])(event)

    def table_dispatch(self, model):
        handlers = {"text": self.on_text, "error": self.on_error}
        for event in events(model):
            if handler := handlers.get(event["type"]):
                handler(event)

    def table_membership(self, model):
        handlers = {"text": self.on_text}
        handlers["error"] = self.on_error
        for event in events(model):
            if event["type"] in handlers:
                handlers[event["type"]](event)

    def abstract_hook(self, model):
        for event in events(model):
            self.handle(event)

    def overridden_hook(self, model):
        for event in events(model):
            self.on_event(event)


class StrictConsole(Console):
    def on_event(self, event):
        raise_if_failed(event)


async def is_error_of_a_tool_block(client: ClaudeSDKClient):
    async for message in client.receive_response():  # expect: ITL201
        if isinstance(message, AssistantMessage):
            for block in message.content:
                if isinstance(block, ToolResultBlock) and block.is_error:
                    print("a tool failed")


async def subtype_of_the_init_message(client: ClaudeSDKClient):
    async for message in client.receive_response():  # expect: ITL201
        if isinstance(message, SystemMessage) and message.subtype == "init":
            print(message.data)


async def result_read_for_its_cost(client: ClaudeSDKClient):
    async for message in client.receive_response():  # expect: ITL201
        if isinstance(message, ResultMessage):
            print(message.total_cost_usd)


async def result_pattern(client: ClaudeSDKClient):
    async for message in client.receive_response():
        match message:
            case ResultMessage(is_error=True):
                raise RuntimeError("the turn failed")


def soft_outcome_is_not_the_error(client: OpenAI):
    for event in client.responses.create(model="m", input="hi", stream=True):  # expect: ITL201
        if event.type == "response.incomplete":
            raise RuntimeError("cut short")
