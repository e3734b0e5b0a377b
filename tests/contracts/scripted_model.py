"""An ADK model that plays a script."""

from google.adk.models import BaseLlm, LlmResponse
from google.genai import types


class ScriptedModel(BaseLlm):
    """Gives each candidate in turn, and the last one for ever."""

    model: str = "scripted"
    script: list[types.Candidate]
    calls: int = 0

    async def generate_content_async(self, llm_request, stream=False):
        candidate = self.script[min(self.calls, len(self.script) - 1)].model_copy(deep=True)
        self.calls += 1
        # ADK's own conversion fills in the error fields, as it does for a hosted model.
        yield LlmResponse.create(types.GenerateContentResponse(candidates=[candidate]))


def _candidate(part: types.Part) -> types.Candidate:
    return types.Candidate(content=types.ModelContent(parts=[part]), finish_reason="STOP")


def says(text: str) -> types.Candidate:
    return _candidate(types.Part(text=text))


def calls(tool: str, **arguments: str) -> types.Candidate:
    return _candidate(types.Part.from_function_call(name=tool, args=arguments))


def is_blocked() -> types.Candidate:
    return types.Candidate(finish_reason="SAFETY")
