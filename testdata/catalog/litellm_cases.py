import litellm


def flagged_litellm_responses():
    for event in litellm.responses(model="m", input="hi", stream=True):  # expect: ITL201
        if event.type == "response.output_text.delta":
            print(event.delta)


async def quiet_litellm_responses():
    async for event in await litellm.aresponses(model="m", input="hi", stream=True):
        if event.type in ("response.failed", "error"):
            raise RuntimeError("failed")
    for chunk in litellm.completion(model="m", messages=[], stream=True):
        print(chunk.choices)
