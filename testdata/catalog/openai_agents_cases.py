from agents import Runner
from agents.realtime import RealtimeRunner
from agents.voice import VoicePipeline


async def flagged_openai_agents_realtime(agent):
    session = await RealtimeRunner(agent).run()
    async with session:
        async for event in session:  # expect: ITL201
            if event.type == "audio":
                print(event.audio)


async def quiet_openai_agents_realtime(agent):
    async with await RealtimeRunner(agent).run() as session:
        async for event in session:
            if event.type == "error":
                print(event.error)


async def these_raise(agent, voice: VoicePipeline, audio):
    async for event in Runner.run_streamed(agent, "hi").stream_events():
        print(event.type)
    async for event in (await voice.run(audio)).stream():
        print(event.type)
