"""Every reason for silence other than that the error is handled, or that the duty has moved on."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple

#: What the examples take for granted.
PRELUDE = """\
import asyncio
import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch

import pytest


def rows(feed, is_strict=False, on_error=None):
    for key in feed:
        try:
            yield {"type": "row", "row": feed.get(key)}
        except OSError as exc:
            if is_strict:
                raise
            if on_error:
                on_error(exc)
            yield {"type": "error", "message": str(exc)}
"""


class Reason(NamedTuple):
    #: Completes "It is not reported, because ...".
    because: str
    #: Its last function has the exemption.
    example: str
    #: Public code that would be reported wrongly without it: repository, commit, file and line.
    seen_in: str = ""


class Exemption(Enum):
    DEPENDS_ON_A_SETTING = Reason(
        "whether errors arrive as items depends on a value that is not known here",
        """\
async def refresh(jobs, options):
    await asyncio.gather(*jobs, **options)
""",
        "arc53/DocsGPT@52279d27b4c3 application/vectorstore/elasticsearch.py:206",
    )
    WORK_CANNOT_FAIL = Reason(
        "the work catches its own exceptions, or can raise none",
        """\
async def ping(host):
    try:
        return await host.ping()
    except Exception:
        return None


async def ping_all(hosts):
    await asyncio.gather(*[ping(host) for host in hosts], return_exceptions=True)
""",
        "langbot-app/LangBot@962366c5072d src/langbot/pkg/platform/webhook_pusher.py:118",
    )
    JOBS_CANCELLED = Reason(
        "the jobs have been cancelled, so their errors are expected",
        """\
async def stop(tasks):
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)
""",
        "infiniflow/ragflow@b1b8cd623520 rag/svr/task_executor.py:435",
    )
    JOBS_ASKED = Reason(
        "the function also asks the jobs themselves for their results",
        """\
async def finish(tasks):
    await asyncio.gather(*tasks, return_exceptions=True)
    return [task.result() for task in tasks]
""",
        "omnigent-ai/omnigent@79ee2e981baf tests/runner/transports/ws_tunnel/test_serve.py:1084",
    )
    JOB_NOT_COUNTED_ON = Reason(
        "nothing waits for the pool, or other code chooses the worker and may guard it",
        """\
def start(pool: ThreadPoolExecutor, server):
    job = pool.submit(server.serve)
    return job.running()
""",
        "red-hat-storage/ocs-ci@28c947c3e305 ocs_ci/ocs/warp.py:332",
    )
    UNKNOWN_PROTOCOL = Reason(
        "the keys that the code reads are not those of a protocol that is known and switched on",
        """\
def prices(reply):
    return [json.loads(line)["price"] for line in reply.iter_lines()]
""",
        "infiniflow/ragflow@b1b8cd623520 admin/client/ragflow_client.py:1411",
    )
    OWN_ERROR_FORM = Reason(
        "the code looks for an error elsewhere in the frames, where this service may put it",
        """\
def words(reply):
    for line in reply.iter_lines():
        choice = json.loads(line)["choices"][0]
        if choice.get("finish_reason") == "error":
            raise OSError("the model failed")
        yield choice["delta"]["content"]
""",
        "langgenius/dify-official-plugins@7af22831a58d"
        " models/minimax/models/llm/chat_completion.py:116",
    )
    LISTENER_TOLD = Reason(
        "the producer also gives the error to a callback or a collection of the caller's",
        """\
def load(feed, alerts):
    for _ in rows(feed, on_error=alerts.send):
        pass
""",
        "strands-agents/sdk-python@1232230daa43 src/strands/experimental/bidi/agent/loop.py:273",
    )
    REPORTED_UPSTREAM = Reason(
        "a function that the item has come through has already logged the error or passed it on",
        """\
def recorded(feed, journal):
    for event in rows(feed):
        journal.write(event)
        yield event


def load(feed, journal):
    for _ in recorded(feed, journal):
        pass
""",
        "kingsoftcloud/ksadk-python@2f3abcbe66d7 ksadk/a2a/space_client.py:1066",
    )
    SIDE_REPORT = Reason(
        "the item is one kind of event among several, and tells of a step that the stream survives",
        """\
def chat(model):
    for call in model.calls():
        yield {"type": "tool_call", "name": call.name}
        try:
            yield {"type": "tool_result", "output": call.run()}
        except OSError as exc:
            yield {"type": "tool_error", "message": str(exc)}


def tools_used(model):
    return [event["name"] for event in chat(model) if event["type"] == "tool_call"]
""",
        "arc53/DocsGPT@52279d27b4c3 tests/test_agent_token_tracking.py:258",
    )
    RAISED_NEXT = Reason(
        "the producer raises after the error, and the loop asks for the next item",
        """\
def lines(file):
    try:
        yield {"type": "line", "text": file.read()}
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}
        raise


def skim(file):
    for _ in lines(file):
        pass
""",
        "anthropics/claude-agent-sdk-python@e8bde60164f9 examples/stderr_callback_example.py:28",
    )
    NOT_THE_STREAM = Reason(
        "the call may give something other than a stream, and its result is used as that",
        """\
def run(feed):
    if feed.is_live:
        return rows(feed)
    return feed.summary()


def title(feed):
    return run(feed).title
""",
        "kingsoftcloud/ksadk-python@2f3abcbe66d7 ksadk/runners/langgraph_runner.py:955",
    )
    DROP_ALLOWED = Reason(
        "nothing takes the items, and the stream or its contract leaves that to other code",
        """\
def open_feed(feed):
    return feed.name, list(rows(feed))


def name(feed):
    title, _ = open_feed(feed)
    return title
""",
        "arc53/DocsGPT@52279d27b4c3 tests/agents/test_workflow_engine_coverage.py:921",
    )
    EXCEPTION_EXPECTED = Reason(
        "the loop is in a block that fails unless something is raised",
        """\
def test_a_closed_feed(feed):
    with pytest.raises(ValueError):
        list(rows(feed))
""",
        "omnigent-ai/omnigent@79ee2e981baf tests/inner/test_claude_sdk_executor.py:794",
    )
    PRODUCER_REPLACED = Reason(
        "the function has put a test double in the producer's place",
        """\
def test_an_empty_feed(feed):
    with patch("app.rows", return_value=[]):
        list(rows(feed))
""",
    )

    @property
    def label(self) -> str:
        return self.name.lower().replace("_", "-")
