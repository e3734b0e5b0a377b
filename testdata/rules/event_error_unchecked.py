"""ITL201: an event's error field, key, tag or class is never inspected."""

from dataclasses import dataclass
from google.adk.runners import Runner


def events(model):
    try:
        for token in model.tokens():
            yield {"type": "text", "text": token}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}
        return
    yield {"type": "done"}


async def aevents(model):
    try:
        async for token in model.tokens():
            yield {"type": "text", "text": token}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}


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


def text_only(model):
    for event in events(model):  # expect: ITL201
        if event["type"] == "text":
            print(event["text"])


async def text_only_async(model):
    async for event in aevents(model):  # expect: ITL201
        print(event.get("text", ""))


def joined(model):
    return "".join(event["text"] for event in events(model) if event["type"] == "text")  # expect: ITL201


def dispatch_omits_the_error(model):
    for event in events(model):  # expect: ITL201
        kind = event["type"]
        if kind == "text":
            print(event["text"])
        elif kind == "done":
            break


def default_branch_does_nothing(model):
    for event in events(model):  # expect: ITL201
        match event["type"]:
            case "text":
                print(event["text"])
            case _:
                pass


def yielded_where_no_error_goes(model):
    for event in events(model):  # expect: ITL201
        if event["type"] == "text":
            yield event


def yields_something_derived(model):
    for event in events(model):  # expect: ITL201
        yield {"delta": event.get("text")}


def guard_skips_the_error(model):
    for event in events(model):  # expect: ITL201
        if "text" not in event:
            continue
        print(event)


def notices_empty_output_only(model):
    text = ""
    for event in events(model):  # expect: ITL201
        text += event.get("text", "")
    if not text:
        raise RuntimeError("empty reply")
    return text


def field_of_another_object(http, urls, job):
    for result in results(http, urls):  # expect: ITL201
        if job.error:
            raise job.error
        print(result.body)


def getattr_probes_content_only(http, urls):
    for result in results(http, urls):  # expect: ITL201
        print(getattr(result, "body", ""))


def rebound_before_the_check(http, urls):
    for result in results(http, urls):  # expect: ITL201
        result = http.post(result.body)
        if result.error:
            raise result.error


async def inside_try_except(runner: Runner, message):
    try:
        async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL201
            if event.content:
                print(event.content.parts[0].text)
    except Exception as exc:
        print(exc)


async def last_event_read_for_content(runner: Runner, message):
    last = None
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL201
        last = event
    return last.content.parts[0].text if last and last.content else ""


async def tool_channel_is_not_the_run_channel(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):  # expect: ITL201
        for reply in event.get_function_responses():
            if "error" in reply.response:
                raise RuntimeError(reply.response["error"])


def tag_compared(model):
    for event in events(model):
        if event["type"] == "error":
            raise RuntimeError("the model failed")
        print(event.get("text"))


def default_branch_raises(model):
    for event in events(model):
        if event["type"] == "text":
            print(event["text"])
        elif event["type"] == "done":
            break
        else:
            raise RuntimeError("unexpected event")


def default_branch_passes_it_on(model):
    for event in events(model):
        match event["type"]:
            case "text":
                print(event["text"])
            case _:
                yield event


def field_tested(http, urls):
    for result in results(http, urls):
        if result.error:
            continue
        print(result.body)


async def message_alone_will_do(runner: Runner, message):
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        if event.error_message:
            raise RuntimeError(event.error_message)


async def last_event_checked(runner: Runner, message):
    last = None
    async for event in runner.run_async(user_id="u", session_id="s", new_message=message):
        last = event
    if last is None or last.error_code:
        raise RuntimeError("the run failed")
    return last.content
