"""Dicts with an error tag or an error key."""

import json
from typing import Literal, TypedDict


def error_key(api):
    for key in api:
        try:
            yield {"key": key, "value": api.get(key)}
        except OSError as exc:
            yield {"key": key, "error": str(exc)}


def ignores_the_key(api):
    return [row.get("value") for row in error_key(api)]  # expect: ITL201


def reads_the_key(api):
    return [row["key"] for row in error_key(api) if "error" in row]


def success_flag(api):
    for key in api:
        try:
            yield {"success": True, "value": api.get(key)}
        except OSError as exc:
            yield {"success": False, "error": str(exc)}


def ignores_the_flag(api):
    return [row.get("value") for row in success_flag(api)]  # expect: ITL201


def reads_the_flag(api):
    return sum(not row["success"] for row in success_flag(api))


def error_code(model):
    try:
        for text in model:
            yield {"text": text, "error_code": 0}
    except RuntimeError as exc:
        yield {"text": f"failed: {exc}", "error_code": 50001}


def reads_the_code(model):
    for chunk in error_code(model):
        if chunk["error_code"] != 0:
            raise RuntimeError("generation failed")


def without_an_exception(job):
    for step in job.steps:
        if step.run() != 0:
            yield {"status": "failed", "step": step.name}
            return
        yield {"status": "completed", "step": step.name}


def ignores_the_status(job):
    return [update["step"] for update in without_an_exception(job)]  # expect: ITL201


def not_completed(job):
    return [update["step"] for update in without_an_exception(job) if update["status"] != "completed"]


def dict_calls(model):
    try:
        for text in model:
            yield dict(type="text", text=text)
    except OSError as exc:
        yield dict(type="error", message=str(exc))


def ignores_dict_calls(model):
    return [event.get("text") for event in dict_calls(model)]  # expect: ITL201


def make_event(kind, **fields):
    return {"type": kind, **fields}


def built_by_a_helper(model):
    try:
        for text in model:
            yield make_event("text", text=text)
    except OSError as exc:
        yield make_event("error", message=str(exc))


def ignores_helper_events(model):
    return [event["text"] for event in built_by_a_helper(model) if event["type"] == "text"]  # expect: ITL201


def reads_helper_message(model):
    return [event["message"] for event in built_by_a_helper(model) if "message" in event]


def helper_never_builds_an_error(model):
    for text in model:
        yield make_event("text", text=text)
    yield make_event("done")


def nothing_to_check(model):
    return [event.get("text") for event in helper_never_builds_an_error(model)]


def filled_in_afterwards(api):
    for key in api:
        row = {"key": key}
        try:
            row["value"] = api.get(key)
        except OSError as exc:
            row["error"] = str(exc)
        yield row


def ignores_filled_key(api):
    return [row.get("value") for row in filled_in_afterwards(api)]  # expect: ITL201


def reads_filled_key(api):
    return [row.get("error") for row in filled_in_afterwards(api)]


def one_level_down(api):
    for key in api:
        try:
            yield {"key": key, "data": {"value": api.get(key)}}
        except OSError as exc:
            yield {"key": key, "data": {"error": str(exc)}}


def ignores_nested_key(api):
    return [row["data"].get("value") for row in one_level_down(api)]  # expect: ITL201


def reads_nested_key(api):
    return [row.get("data", {}).get("error") for row in one_level_down(api)]


def passes_the_inner_dict_on(api):
    return [row["data"] for row in one_level_down(api)]


FAILED = "error"


def tag_in_a_constant(job):
    for step in job.steps:
        if step.run():
            yield {"type": "step", "name": step.name}
        else:
            yield {"type": FAILED, "name": step.name}


def ignores_constant_tag(job):
    return [event["name"] for event in tag_in_a_constant(job)]  # expect: ITL201


def compares_with_the_constant(job):
    return [event["name"] for event in tag_in_a_constant(job) if event["type"] == FAILED]


class Update(TypedDict, total=False):
    type: Literal["text", "error"]
    text: str
    message: str


def typed_dicts(model):
    try:
        for text in model:
            yield Update(type="text", text=text)
    except OSError as exc:
        yield Update(type="error", message=str(exc))


def ignores_typed_dicts(model):
    return [update.get("text") for update in typed_dicts(model)]  # expect: ITL201


def reads_typed_dicts(model):
    return [update.get("text") for update in typed_dicts(model) if update["type"] != "error"]


def json_lines(model):
    try:
        for text in model:
            yield json.dumps({"type": "text", "text": text})
    except OSError as exc:
        yield json.dumps({"type": "error", "message": str(exc)})


def decodes_and_ignores(model):
    for line in json_lines(model):  # expect: ITL201
        print(json.loads(line).get("text"))


def searches_the_text(model):
    for line in json_lines(model):
        if '"error"' in line:
            raise RuntimeError("generation failed")


def server_sent(model):
    try:
        for text in model:
            yield f"data: {json.dumps({'type': 'text', 'text': text})}\n\n"
    except OSError as exc:
        yield f"data: {json.dumps({'type': 'error', 'message': str(exc)})}\n\n"


def drains_server_sent(model):
    list(server_sent(model))  # expect: ITL301


def decodes_server_sent(model):
    for line in server_sent(model):
        if line.startswith("data: "):
            event = json.loads(line[6:].strip())
            if event["type"] == "error":
                raise RuntimeError("generation failed")


def splits_server_sent(model):
    for line in server_sent(model):
        _, _, payload = line.partition("data: ")
        if json.loads(payload)["type"] == "error":
            raise RuntimeError("generation failed")
