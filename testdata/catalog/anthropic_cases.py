from anthropic import Anthropic, AsyncAnthropic


def flagged_anthropic_batch_results(client: Anthropic):
    for entry in client.beta.messages.batches.results("b"):  # expect: ITL201
        if entry.result.type == "succeeded":
            print(entry.result.message)


async def quiet_anthropic_batch_results(client: AsyncAnthropic):
    async for entry in await client.messages.batches.results("b"):
        if entry.result.type == "succeeded":
            print(entry.result.message)
        else:
            print("lost", entry.custom_id)


def flagged_anthropic_session_events(client: Anthropic):
    for event in client.beta.sessions.events.stream("s"):  # expect: ITL201
        print(event.id)


def quiet_anthropic_session_events(client: Anthropic):
    for event in client.beta.sessions.events.stream("s"):
        if event.type == "session.error":
            raise RuntimeError(event.error)


def these_raise(client: Anthropic):
    for event in client.messages.create(model="m", messages=[], stream=True):
        print(event.type)
    with client.messages.stream(model="m", messages=[]) as stream:
        for text in stream.text_stream:
            print(len(text))
