"""A library's event type on an abstract method does not say that its errors are passed on."""

import abc
from collections.abc import AsyncIterator

from openai.types.responses import ResponseStreamEvent


class Model(abc.ABC):
    @abc.abstractmethod
    def stream_response(self) -> AsyncIterator[ResponseStreamEvent]:
        pass


class ChatModel(Model):
    async def stream_response(self) -> AsyncIterator[ResponseStreamEvent]:
        yield self.make_delta()  # failures raise


def get_model() -> Model:
    return ChatModel()


async def run():
    async for event in get_model().stream_response():
        if event.type == "response.output_text.delta":
            print(event.delta)
