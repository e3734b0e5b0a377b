from vertexai import agent_engines
from vertexai.preview.reasoning_engines import AdkApp


def flagged_agent_engine(agent, name):
    for event in AdkApp(agent=agent).stream_query(user_id="u", message="hi"):  # expect: ITL201
        print(event["author"])
    for event in agent_engines.get(name).stream_query(user_id="u", message="hi"):  # expect: ITL201
        print(event["author"])


async def quiet_agent_engine(app: AdkApp):
    async for event in app.async_stream_query(user_id="u", message="hi"):
        if "error_code" in event:
            raise RuntimeError(event["error_code"])


def deployed_agent_of_another_framework(name):
    for chunk in agent_engines.get(name).stream_query(input="hi"):
        print(chunk["output"])
