"""Each protocol's own SDK raises for its error frame. A loop that decodes by hand loses it."""

import asyncio
import json
from urllib.request import urlopen

import aiohttp
import anthropic
import httpx
import ollama
import openai
import pytest
import requests
from consumers import repaired
from google import genai
from httpx_sse import connect_sse

EVENTS = "text/event-stream"
OVERLOADED = {"message": "overloaded", "code": 503}
CHAT = [{"choices": [{"index": 0, "delta": {"content": "So"}}]}, {"error": OVERLOADED}]
GEMINI = [{"candidates": [{"content": {"parts": [{"text": "So"}]}}]}, {"error": OVERLOADED}]
OLLAMA = [{"response": "So", "done": False}, {"error": "overloaded"}]
ANTHROPIC = [
    {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": "So"}},
    {"type": "error", "error": OVERLOADED},
]
RESPONSES = [
    {"type": "response.output_text.delta", "delta": "So"},
    {"type": "response.failed", "response": {"status": "failed", "error": OVERLOADED}},
]
DIFY = [{"event": "message", "answer": "So"}, {"event": "error", **OVERLOADED}]


def as_events(frames):
    names = [f"event: {frame['type']}\n" if "type" in frame else "" for frame in frames]
    return [f"{n}data: {json.dumps(frame)}\n\n" for n, frame in zip(names, frames, strict=True)]


def as_lines(frames):
    return [f"{json.dumps(frame)}\n" for frame in frames]


def chat_with_requests(url):
    text = ""
    for line in requests.post(url, stream=True).iter_lines():
        if line.startswith(b"data:"):
            frame = json.loads(line[5:])
            for choice in frame.get("choices", []):
                text += choice["delta"]["content"]
    return text


def anthropic_with_httpx(url):
    text = ""
    with httpx.stream("POST", url) as reply:
        for line in reply.iter_lines():
            if line.startswith("data:"):
                frame = json.loads(line[5:])
                if frame["type"] == "content_block_delta":
                    text += frame["delta"]["text"]
    return text


async def gemini_with_aiohttp(url):
    text = ""
    async with aiohttp.ClientSession() as session, session.post(url) as reply:
        async for line in reply.content:
            if line.startswith(b"data:"):
                frame = json.loads(line[5:])
                for candidate in frame.get("candidates", []):
                    text += candidate["content"]["parts"][0]["text"]
    return text


def ollama_with_urllib(url):
    text = ""
    with urlopen(url) as reply:
        for line in reply:
            frame = json.loads(line)
            text += frame.get("response", "")
            if frame.get("done"):
                break
    return text


def responses_with_httpx_sse(url):
    text = ""
    with httpx.Client() as client, connect_sse(client, "POST", url) as source:
        for event in source.iter_sse():
            frame = json.loads(event.data)
            if event.event == "response.output_text.delta":
                text += frame["delta"]
    return text


def dify_with_requests(url):
    text = ""
    for line in requests.post(url, stream=True).iter_lines(decode_unicode=True):
        if line.startswith("data:"):
            frame = json.loads(line[5:])
            if frame["event"] == "message":
                text += frame["answer"]
    return text


def finish(result):
    return asyncio.run(result) if asyncio.iscoroutine(result) else result


@pytest.mark.parametrize(
    ("consumer", "chunks"),
    [
        (chat_with_requests, as_events(CHAT)),
        (anthropic_with_httpx, as_events(ANTHROPIC)),
        (gemini_with_aiohttp, as_events(GEMINI)),
        (ollama_with_urllib, as_lines(OLLAMA)),
        (responses_with_httpx_sse, as_events(RESPONSES)),
        (dify_with_requests, as_events(DIFY)),
    ],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_the_answer_is_cut_short_until_the_loop_checks(serve, consumer, chunks):
    failing, healthy = serve(chunks, EVENTS), serve(chunks[:1], EVENTS)
    assert finish(consumer(failing.url)) == "So"
    careful = repaired(consumer, "ITL201")
    assert finish(careful(healthy.url)) == "So"
    with pytest.raises(RuntimeError, match="overloaded"):
        finish(careful(failing.url))


def test_openai_raises_for_the_frame(serve):
    client = openai.OpenAI(base_url=serve(as_events(CHAT), EVENTS).url, api_key="unused")
    with pytest.raises(openai.APIError, match="overloaded"):
        list(client.chat.completions.create(model="m", messages=[], stream=True))


def test_anthropic_raises_for_the_frame(serve):
    client = anthropic.Anthropic(base_url=serve(as_events(ANTHROPIC), EVENTS).url, api_key="unused")
    with pytest.raises(anthropic.APIError, match="overloaded"):
        list(client.messages.create(model="m", max_tokens=1, messages=[], stream=True))


def test_ollama_raises_for_the_frame(serve):
    client = ollama.Client(serve(as_lines(OLLAMA)).url)
    with pytest.raises(ollama.ResponseError, match="overloaded"):
        list(client.generate("m", "hello", stream=True))


def test_genai_raises_for_the_frame(serve):
    options = {"base_url": serve(as_events(GEMINI), EVENTS).url}
    client = genai.Client(vertexai=False, api_key="unused", http_options=options)
    with pytest.raises(genai.errors.APIError, match="overloaded"):
        list(client.models.generate_content_stream(model="m", contents="hello"))
