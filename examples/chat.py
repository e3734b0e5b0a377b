"""If the model's reply is blocked, `ask` returns "" and nothing is raised or logged."""

from google.adk.runners import Runner


async def ask(runner: Runner, user, session, message):
    answer = ""
    async for event in runner.run_async(
        user_id=user,
        session_id=session,
        new_message=message,
    ):
        if event.content:
            answer += event.content.parts[0].text
    return answer
