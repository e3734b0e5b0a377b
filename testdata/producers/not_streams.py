"""Generators that look like error streams and are not."""

import contextlib
import logging
import os
from dataclasses import dataclass
import pytest

log = logging.getLogger(__name__)


def descend(model):
    for epoch in range(10):
        error = model.loss()
        yield epoch, error


def metrics(model):
    for epoch in range(10):
        yield {"epoch": epoch, "error": model.loss()}


@dataclass
class Estimate:
    value: float
    error: float


def estimates(samples):
    for sample in samples:
        yield Estimate(sample.mean(), error=sample.std())


def numeric_errors(model, samples):
    print([epoch for epoch, _ in descend(model)])
    print([row["epoch"] for row in metrics(model)])
    print([estimate.value for estimate in estimates(samples)])


def outputs(processes):
    for process in processes:
        stdout, stderr = process.communicate()
        yield stdout, stderr


def channels(process):
    for line in process.stdout:
        yield "stdout", line
    for line in process.stderr:
        yield "stderr", line


def standard_streams(processes):
    print([out for out, _err in outputs(processes)])
    print([line for _, line in channels(processes[0])])


def problems(form):
    if not form.name:
        yield ValueError("no name")
    try:
        int(form.age)
    except ValueError as exc:
        yield exc


def problems_by_field(form):
    for field in form:
        try:
            field.clean()
        except ValueError as exc:
            yield field.name, exc


def problem_reports(form):
    for field in form:
        if not field.value:
            yield {"type": "error", "field": field.name}


def validators(form):
    print([name for name, _ in problems_by_field(form)])
    print([report["field"] for report in problem_reports(form)])
    for _ in problems(form):
        return False
    return True


def apologising(model):
    try:
        yield from model.tokens()
    except OSError as exc:
        yield f"Sorry, something went wrong: {exc}"


def apology_in_a_chunk(model):
    try:
        for text in model:
            yield {"role": "assistant", "content": text}
    except OSError as exc:
        yield {"role": "assistant", "content": f"Sorry: {exc}"}


def status_lines(hosts):
    for host in hosts:
        try:
            yield host, host.banner()
        except OSError as exc:
            yield host, f"unreachable ({exc})"


def apologies(model, hosts):
    print([len(text) for text in apologising(model)])
    print([chunk["role"] for chunk in apology_in_a_chunk(model)])
    print([host for host, _ in status_lines(hosts)])


@contextlib.contextmanager
def opened(path):
    try:
        file = open(path)
    except OSError as exc:
        yield None, exc
    else:
        with file:
            yield file, None


def context_manager(path):
    with opened(path) as (file, _):
        print(file)


@pytest.fixture
def server(api):
    try:
        yield api.start(), None
    except OSError as exc:
        yield None, exc


def test_fixture(server):
    process, _ = server
    assert process


def logs_and_skips(api):
    for key in api:
        try:
            yield key, api.get(key)
        except OSError as exc:
            log.warning("%s: %s", key, exc)


def falls_back(api):
    for key in api:
        try:
            yield key, api.get(key)
        except KeyError:
            yield key, None


def recovers_from_the_exception(socket):
    while socket.open:
        try:
            yield socket.peer, socket.read()
        except EOFError as exc:
            yield socket.peer, exc.partial


def retry_notices(api):
    for attempt in range(3):
        try:
            yield {"type": "result", "value": api.get()}
            return
        except OSError as exc:
            if attempt == 2:
                raise
            yield {"type": "retry", "note": f"retrying after {exc}"}


def name_reused_after_the_handler(api):
    try:
        api.refresh()
    except OSError as e:
        log.warning("%s", e)
    for e in api.entries():
        yield e.key, e


def always_succeeds(model):
    for text in model:
        yield {"text": text, "error_code": 0, "error": None}


def no_failure_is_delivered(api, socket, model):
    print([key for key, _ in logs_and_skips(api)])
    print([key for key, _ in falls_back(api)])
    print([peer for peer, _ in recovers_from_the_exception(socket)])
    print([event["value"] for event in retry_notices(api) if event["type"] == "result"])
    print([key for key, _ in name_reused_after_the_handler(api)])
    print([chunk["text"] for chunk in always_succeeds(model)])


def log_lines(file):
    for line in file:
        if "ERROR" in line:
            yield {"level": "error", "line": line}
        else:
            yield {"level": "info", "line": line}


def lint_messages(tree):
    for node in tree:
        if node.broken:
            yield {"severity": "error", "row": node.row}
        elif node.odd:
            yield {"severity": "warning", "row": node.row}


def raising_cases():
    yield "1", None
    yield "one", ValueError


def errors_are_the_subject(file, tree):
    print([entry["line"] for entry in log_lines(file)])
    print([message["row"] for message in lint_messages(tree)])
    print([text for text, _ in raising_cases()])


def has_an_inner_stream(api, sink):
    def attempts():
        for key in api:
            try:
                yield api.get(key), None
            except OSError as exc:
                yield None, exc

    sink(attempts())
    yield api.name, None


def stream_results_and_errors(api):
    yield from api.items()


def names_and_shapes(api, sink):
    print([name for name, _ in has_an_inner_stream(api, sink)])
    print([result for result, error in stream_results_and_errors(api)])
    print([folder for folder, _, _ in os.walk(".")])
