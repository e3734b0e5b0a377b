import json
import urllib.request

import websockets


def flagged_http_lines(url):
    for line in urllib.request.urlopen(url):  # expect: ITL201
        frame = json.loads(line)
        print(frame["choices"][0]["delta"])


def quiet_http_lines(url):
    for line in urllib.request.urlopen(url):
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["choices"][0]["delta"])


async def flagged_http_chunk_pairs(reply):
    async for data, _ in reply.content.iter_chunks():  # expect: ITL201
        frame = json.loads(data)
        print(frame["choices"][0]["delta"])


async def quiet_http_chunk_pairs(reply):
    async for data, _ in reply.content.iter_chunks():
        frame = json.loads(data)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["choices"][0]["delta"])


async def flagged_http_line(reply):
    while line := await reply.content.readline():  # expect: ITL201
        frame = json.loads(line)
        print(frame["choices"][0]["delta"])


async def quiet_http_line(reply):
    while line := await reply.content.readline():
        frame = json.loads(line)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["choices"][0]["delta"])


async def flagged_http_chunk(reply):
    while data := await reply.content.read(4096):  # expect: ITL201
        frame = json.loads(data)
        print(frame["choices"][0]["delta"])


async def quiet_http_chunk(reply):
    while data := await reply.content.read(4096):
        frame = json.loads(data)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["choices"][0]["delta"])


def flagged_http_events(source):
    for event in source.iter_sse():  # expect: ITL201
        frame = json.loads(event.data)
        print(frame["choices"][0]["delta"])


def quiet_http_events(source):
    for event in source.iter_sse():
        frame = json.loads(event.data)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame["choices"][0]["delta"])


async def flagged_websocket_messages(url):
    async for text in await websockets.connect(url):  # expect: ITL201
        frame = json.loads(text)
        print(frame.get("audio"), frame.get("isFinal"))


async def quiet_websocket_messages(url):
    async for text in await websockets.connect(url):
        frame = json.loads(text)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame.get("audio"), frame.get("isFinal"))


def flagged_websocket_message(socket):
    while text := socket.recv():  # expect: ITL201
        frame = json.loads(text)
        print(frame.get("audio"), frame.get("isFinal"))


def quiet_websocket_message(socket):
    while text := socket.recv():
        frame = json.loads(text)
        if frame.get("error"):
            raise RuntimeError(frame)
        print(frame.get("audio"), frame.get("isFinal"))


def flagged_process_lines(process):
    for line in process.stdout:  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "item.completed":
            print(frame["item"])


def quiet_process_lines(process):
    for line in process.stdout:
        frame = json.loads(line)
        if frame["type"] == "turn.failed":
            raise RuntimeError(frame)
        if frame["type"] == "item.completed":
            print(frame["item"])


async def flagged_process_line(process):
    while line := await process.stdout.readline():  # expect: ITL201
        frame = json.loads(line)
        if frame["type"] == "item.completed":
            print(frame["item"])


async def quiet_process_line(process):
    while line := await process.stdout.readline():
        frame = json.loads(line)
        if frame["type"] == "turn.failed":
            raise RuntimeError(frame)
        if frame["type"] == "item.completed":
            print(frame["item"])
