from openai import OpenAI as LiveClient
import openai
from openai import AsyncAzureOpenAI, AsyncOpenAI, OpenAI
from openai.types.responses import ResponseErrorEvent, ResponseFailedEvent


def flagged_openai_responses(untyped):
    for event in openai.responses.create(model="m", input="hi", stream=True):  # expect: ITL201
        if event.type == "response.output_text.delta":
            print(event.delta)
    for event in untyped.responses.create(model="m", input="hi", stream=True):  # expect: ITL201
        print(event.sequence_number)


async def quiet_openai_responses(client: AsyncAzureOpenAI):
    async for event in await client.responses.create(model="m", input="hi", stream=True):
        if isinstance(event, (ResponseFailedEvent, ResponseErrorEvent)):
            raise RuntimeError("failed")
    await client.responses.create(model="m", input="hi")


def flagged_openai_responses_stream(client: OpenAI):
    with client.with_options(timeout=5).responses.stream(model="m", input="hi") as stream:
        for event in stream:  # expect: ITL201
            print(event.sequence_number)


def quiet_openai_responses_stream(client: OpenAI):
    with client.responses.stream(model="m", input="hi") as stream:
        for event in stream:
            print(event.sequence_number)
        return stream.get_final_response().output_text


def flagged_openai_responses_socket(client: OpenAI):
    with client.responses.connect() as connection:
        for event in connection:  # expect: ITL201
            print(event.sequence_number)


def quiet_openai_responses_socket(client: OpenAI):
    with client.responses.connect() as connection:
        for event in connection:
            if event.type in ("error", "response.failed"):
                break


async def flagged_openai_realtime(client: AsyncOpenAI):
    async with client.realtime.connect(model="m") as connection:
        async for event in connection:  # expect: ITL201
            if event.type == "response.done":
                break


async def quiet_openai_realtime(client: AsyncOpenAI):
    async with client.realtime.connect(model="m") as connection:
        async for event in connection:
            if event.type == "error":
                print(event.error.message)


def flagged_openai_assistants(client: OpenAI):
    for event in client.beta.threads.runs.create("t", assistant_id="a", stream=True):  # expect: ITL201
        print(event.data.id)


def quiet_openai_assistants(client: OpenAI):
    for event in client.beta.threads.create_and_run(assistant_id="a", stream=True):
        if event.event == "thread.run.failed":
            raise RuntimeError(event.data.last_error)


def flagged_openai_assistants_stream(client: OpenAI):
    with client.beta.threads.runs.stream(thread_id="t", assistant_id="a") as stream:
        for event in stream:  # expect: ITL201
            print(event.data.id)


def quiet_openai_assistants_stream(client: OpenAI, handler):
    with client.beta.threads.runs.stream(thread_id="t", assistant_id="a", event_handler=handler) as stream:
        for event in stream:
            print(event.data.id)


def flagged_openai_agent_events(client: OpenAI):
    for event in client.beta.agents.sessions.events.stream("s"):  # expect: ITL201
        print(event.event_id)


def quiet_openai_agent_events(client: OpenAI):
    for event in client.beta.agents.sessions.events.stream("s"):
        if event.type == "agent.session.failed":
            raise RuntimeError("failed")


def flagged_openai_agent_session(client: OpenAI):
    for event in client.beta.agents.sessions.create(input="hi", stream=True):  # expect: ITL201
        print(event.event_id)


def quiet_openai_agent_session(client: OpenAI):
    client.beta.agents.sessions.create(input="hi")


def these_raise(client: OpenAI):
    for chunk in client.chat.completions.create(model="m", messages=[], stream=True):
        print(chunk.choices)
    for chunk in client.completions.create(model="m", prompt="hi", stream=True):
        print(chunk.choices)
    with client.chat.completions.stream(model="m", messages=[]) as stream:
        for event in stream:
            print(event.type)
    with client.realtime.connect(model="m") as connection:
        connection.dispatch_events()


def flagged_openai_live(client: LiveClient):
    for event in client.live.connect().enter():  # expect: ITL201
        print(event.type)


def quiet_openai_live(client: LiveClient):
    with client.realtime.translations.connect(model="m") as connection:
        for event in connection:
            if event.type == "error":
                raise RuntimeError(event.error)
