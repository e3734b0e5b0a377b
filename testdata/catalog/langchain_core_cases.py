from langchain_core.messages import ToolMessage
from langchain_core.runnables import Runnable, RunnableLambda
from langchain_openai import ChatOpenAI


def flagged_langchain_batch(prompt, model, inputs):
    for reply in (prompt | model).batch(inputs, return_exceptions=True):  # expect: ITL204
        print(reply.content)
    for reply in ChatOpenAI().batch(inputs, return_exceptions=True):  # expect: ITL204
        print(reply.content)


async def quiet_langchain_batch(chain: Runnable, inputs):
    for reply in await chain.abatch(inputs, return_exceptions=True):
        if isinstance(reply, Exception):
            raise reply


def flagged_langchain_batch_as_completed(step, inputs):
    for pair in RunnableLambda(step).batch_as_completed(inputs, return_exceptions=True):  # expect: ITL204
        print(pair[1].content)


async def quiet_langchain_batch_as_completed(chain: Runnable, inputs):
    async for index, reply in chain.abatch_as_completed(inputs, return_exceptions=True):
        if isinstance(reply, Exception):
            print(index, "failed")


def these_raise(chain: Runnable, inputs, messages: list[ToolMessage]):
    for reply in chain.batch(inputs):
        print(reply.content)
    for index, _ in chain.batch_as_completed(inputs):
        print(index)
    for chunk in chain.stream(inputs[0]):
        print(chunk.content)
    for message in messages:
        print(message.content)
