from google import genai


def flagged_genai_finish_reason(client: genai.Client):
    for chunk in client.models.generate_content_stream(model="m", contents="hi"):  # expect: ITL201
        print(chunk.text)


async def quiet_genai_finish_reason(client: genai.Client):
    async for chunk in await client.aio.chats.create(model="m").send_message_stream("hi"):
        print(chunk.text)
    print(chunk.candidates[0].finish_reason)
