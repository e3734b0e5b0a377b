from google.adk.agents import LlmAgent, RunConfig
from google.adk.runners import InMemoryRunner


def search_recipes(query: str) -> dict:
    return {"recipes": [query]}


LIMIT = RunConfig(max_llm_calls=20)
chef = LlmAgent(name="chef", model="m", tools=[search_recipes])


async def start():
    return InMemoryRunner(agent=chef), "session"
