"""The duty moves on with the whole item or its error, and not with anything less."""

import asyncio
import dataclasses
import functools
import json
import logging
import threading
from dataclasses import dataclass
import telemetry

log = logging.getLogger(__name__)
HISTORY = []
LATEST = None


def pages(api):
    for cursor in api.cursors():
        try:
            page = api.get(cursor)
        except OSError as exc:
            yield None, exc
            continue
        yield page, None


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


@dataclass
class Chunk:
    text: str
    raw: object = None


def returned(model):
    for event in events(model):
        if event["type"] != "text":
            return event


def attached_as_raw(model):
    for event in events(model):
        yield Chunk(event.get("text", ""), raw=event)


def merged_into_a_new_dict(model):
    for event in events(model):
        yield {**event, "model": model.name}


def merged_by_the_operator(model):
    for event in events(model):
        yield event | {"model": model.name}


def copied(http, urls):
    for result in results(http, urls):
        yield dataclasses.replace(result, url="")


async def queued(model, queue: asyncio.Queue):
    async for event in aevents(model):
        await queue.put(event)


async def queued_for_a_local_task(model, worker):
    queue = asyncio.Queue()
    task = asyncio.create_task(worker(queue))
    async for event in aevents(model):
        queue.put_nowait(event)
    await task


async def sent(model, socket):
    async for event in aevents(model):
        await socket.send_text(json.dumps(event))


def written(model, file):
    for event in events(model):
        json.dump(event, file)


def printed(model):
    for event in events(model):
        print(f"got {event!r}")


def logged(model):
    for event in events(model):
        log.info("event: %s", event)


def logged_where_production_never_shows_it(model):
    for event in events(model):  # expect: ITL201
        log.debug("event: %s", event)


def logged_as_extra(model):
    for event in events(model):
        log.info("event", extra={"event": event})


def formatted_then_returned(model):
    report = ""
    for event in events(model):
        report += "{}\n".format(event)
    return report


def joined(model):
    return "\n".join(map(str, events(model)))


def in_an_exception(model):
    for event in events(model):
        if "text" not in event:
            raise RuntimeError(event)


def in_a_global_list(model):
    for event in events(model):
        HISTORY.append(event)


def in_a_global(model):
    global LATEST
    for event in events(model):
        LATEST = event


def in_the_callers_list(model, out):
    out.extend(events(model))


def in_the_callers_dict(model, state):
    for event in events(model):
        state["last"] = event


def in_an_alias_of_the_callers_list(model, state):
    history = state.setdefault("history", [])
    for event in events(model):
        history.append(event)


def in_a_list_shared_beforehand(model, state):
    history = []
    state.history = history
    for event in events(model):
        history.append(event)


def in_a_chained_assignment(model, state):
    history = state["history"] = []
    for event in events(model):
        history.append(event)


def in_a_returned_report(api):
    report = {"pages": [], "errors": []}
    for page, err in pages(api):
        report["pages"].append(page)
        report["errors"].append(err)
    return report


def in_a_returned_object(model):
    chunk = Chunk("")
    for event in events(model):
        chunk.raw = event
    return chunk


def in_the_enclosing_functions_list(model):
    seen = []

    def pump():
        for event in events(model):
            seen.append(event)

    thread = threading.Thread(target=pump)
    thread.start()
    thread.join()
    return seen


def keep(history, event):
    history.append(event)


def appended_by_a_helper(model):
    history = []
    for event in events(model):
        keep(history, event)
    return history


class Transcript:
    def __init__(self):
        self.events = []

    def add(self, event):
        self.events.append(event)

    def record(self, model):
        for event in events(model):
            self.last = event


def in_a_local_accumulator(model):
    transcript = Transcript()
    for event in events(model):
        transcript.add(event)
    return transcript


def to_a_callback(model, on_event=None):
    for event in events(model):
        if on_event:
            on_event(event)


def to_a_third_party(model):
    for event in events(model):
        telemetry.record(event)


def to_a_thread(model, pool, handle):
    for event in events(model):
        pool.submit(functools.partial(handle, event))


def ignore(event):
    print(event.get("text"))


def to_a_replaceable_default(model, handle=ignore):
    for event in events(model):
        handle(event)


@telemetry.log_arguments
def decorated(event):
    print(event.get("text"))


def to_an_unreadable_decorator(model):
    for event in events(model):
        decorated(event)


def only_the_error_moves_on(http, urls, failures):
    for result in results(http, urls):
        failures[result.url] = result.error


def only_the_value_is_queued(http, urls, queue):
    for result in results(http, urls):  # expect: ITL201
        queue.put(result.body)


def only_the_value_is_serialised(http, urls):
    for result in results(http, urls):  # expect: ITL201
        yield json.dumps({"url": result.url, "body": result.body})


def only_the_class_is_logged(http, urls):
    for result in results(http, urls):  # expect: ITL201
        log.debug("got a %s", type(result).__name__)


def only_the_size_is_printed(model):
    for event in events(model):  # expect: ITL201
        print(len(event))


def logged_where_no_error_goes(model):
    for event in events(model):  # expect: ITL201
        if event["type"] == "done":
            log.info("finished: %s", event)
