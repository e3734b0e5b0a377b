from agno.agent import Agent
from agno.run.agent import RunEvent
from agno.team import Team


def flagged_agno_agent(agent: Agent):
    for event in agent.run("hello", stream=True):  # expect: ITL201
        if event.event == RunEvent.run_content:
            print(event.content)


def quiet_agno_agent(agent: Agent):
    for event in agent.run("hello", stream=True):
        if event.event == RunEvent.run_error:
            raise RuntimeError(event.content)


async def flagged_agno_team(team: Team):
    async for event in team.arun("hello", stream=True):  # expect: ITL201
        if event.event == "TeamRunContent":
            print(event.content)


async def quiet_agno_team(team: Team):
    async for event in team.arun("hello", stream=True):
        print(event.content)  # It shows the message of an error too.
