"""No import here names the framework."""

from .agents import LIMIT, start
from .checks import check_run, check_tools


async def unbounded(message):
    runner, session = await start()
    async for event in runner.run_async(user_id="u", session_id=session, new_message=message):  # expect: ITL202
        check_run(event)


async def bounded(message):
    runner, session = await start()
    async for event in runner.run_async(user_id="u", session_id=session, new_message=message, run_config=LIMIT):
        check_run(event)


async def watched(message):
    runner, session = await start()
    async for event in runner.run_async(user_id="u", session_id=session, new_message=message):
        check_run(event)
        check_tools(event)


async def tools_watched_but_not_the_run(message):
    runner, session = await start()
    async for event in runner.run_async(user_id="u", session_id=session, new_message=message):  # expect: ITL201
        check_tools(event)
