"""An ADK agent served over A2A, in process, and a real client."""

import asyncio
import uuid

import httpx
import pytest
from a2a.client import Client, ClientConfig, create_client
from a2a.helpers import new_text_message
from a2a.types import Role, SendMessageRequest, TaskState
from consumers import repaired
from google.adk.a2a.utils.agent_to_a2a import to_a2a
from google.adk.agents import LlmAgent
from google.adk.runners import Runner
from google.adk.sessions import BaseSessionService, Session
from google.adk.sessions.base_session_service import ListSessionsResponse
from scripted_model import ScriptedModel, is_blocked, says

REQUEST = SendMessageRequest(message=new_text_message("What is for dinner?", role=Role.ROLE_USER))


class ForgetfulSessions(BaseSessionService):
    """Stores nothing, so the stream is the only record of an error."""

    async def create_session(self, *, app_name, user_id, state=None, session_id=None):
        return Session(id=session_id or uuid.uuid4().hex, app_name=app_name, user_id=user_id)

    async def get_session(self, *, app_name, user_id, session_id, config=None):
        return await self.create_session(app_name=app_name, user_id=user_id, session_id=session_id)

    async def list_sessions(self, *, app_name, user_id=None):
        return ListSessionsResponse()

    async def delete_session(self, *, app_name, user_id, session_id):
        pass


def converse(consumer, reply, streaming):
    agent = LlmAgent(name="chef", model=ScriptedModel(script=[reply]))
    runner = Runner(app_name="kitchen", agent=agent, session_service=ForgetfulSessions())
    app = to_a2a(agent, host="127.0.0.1", runner=runner)

    async def run():
        http = httpx.AsyncClient(transport=httpx.ASGITransport(app))
        async with app.router.lifespan_context(app), http:
            config = ClientConfig(streaming=streaming, httpx_client=http)
            return await consumer(await create_client("http://127.0.0.1:8000", config))

    return asyncio.run(run())


async def everything(client: Client):
    return [reply async for reply in client.send_message(REQUEST)]


async def answer(client: Client):
    text = ""
    async for reply in client.send_message(REQUEST):
        for artifact in (*reply.task.artifacts, reply.artifact_update.artifact):
            text += "".join(part.text for part in artifact.parts)
    return text


@pytest.mark.parametrize(("streaming", "payload"), [(True, "status_update"), (False, "task")])
def test_a_failed_task_is_the_last_item(streaming, payload):
    last = converse(everything, is_blocked(), streaming)[-1]
    assert last.WhichOneof("payload") == payload
    assert getattr(last, payload).status.state == TaskState.TASK_STATE_FAILED


@pytest.mark.parametrize("streaming", [True, False])
def test_a_failed_task_is_lost_until_the_loop_checks(streaming):
    assert converse(answer, is_blocked(), streaming) == ""
    checked = repaired(answer, "ITL201")
    assert converse(checked, says("Soup"), streaming) == "Soup"
    with pytest.raises(RuntimeError, match="TASK_STATE_FAILED"):
        converse(checked, is_blocked(), streaming)
