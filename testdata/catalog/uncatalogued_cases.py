"""Libraries whose streams look as if they carried errors, but raise them."""

import kubernetes
import kubernetes_asyncio
import ollama


def ollama_raises():
    for progress in ollama.pull("model", stream=True):
        print(progress["status"])
    for chunk in ollama.Client().chat("model", stream=True):
        print(chunk["message"])


async def kubernetes_raises(list_pods):
    for event in kubernetes.watch.Watch().stream(list_pods):
        print(event["object"])
    async for event in kubernetes_asyncio.watch.Watch().stream(list_pods):
        print(event["object"])
