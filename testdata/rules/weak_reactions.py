"""The opt-in rules about errors that are noticed, but not well: ITL205, ITL206 and ITL305."""

import logging

log = logging.getLogger(__name__)


def events(model):
    try:
        for token in model.tokens():
            yield {"type": "text", "text": token}
        yield {"type": "done"}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}


def checks_only_if_verbose(model, verbose):
    for event in events(model):  # expect: ITL205
        if verbose:
            if event["type"] == "error":
                raise RuntimeError(event["message"])


def checks_unless_it_is_stopped(model, stop):
    for event in events(model):
        if stop.is_set():
            return
        if event["type"] == "error":
            raise RuntimeError(event["message"])


def demands_the_marker(model):
    is_done = False
    for event in events(model):  # expect: ITL206
        if event["type"] == "done":
            is_done = True
    if not is_done:
        raise RuntimeError("the stream ended early")


def demands_the_marker_only_on_request(model, is_strict):
    is_done = False
    for event in events(model):  # expect: ITL201
        if event["type"] == "done":
            is_done = True
    if is_strict:
        if not is_done:
            raise RuntimeError("the stream ended early")


def demands_the_marker_and_tells_why(model):
    reason = None
    for event in events(model):
        if event["type"] == "done":
            return
        if event["type"] == "error":
            reason = event["message"]
    raise RuntimeError(reason)


def logs_and_goes_on(model):
    text = ""
    for event in events(model):  # expect: ITL305
        if event["type"] == "error":
            log.warning("failed: %s", event["message"])
        elif event["type"] == "text":
            text += event["text"]
    return text


def logs_and_gives_another_result(model):
    text = ""
    for event in events(model):
        if event["type"] == "error":
            log.warning("failed: %s", event["message"])
            return None
        if event["type"] == "text":
            text += event["text"]
    return text
