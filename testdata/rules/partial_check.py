"""ITL205: some error forms are tested and others are not."""

import asyncio
from openai import OpenAI
from pysnmp.hlapi import nextCmd


async def misses_cancellation(jobs):
    for reply in await asyncio.gather(*jobs, return_exceptions=True):  # expect: ITL205
        if isinstance(reply, Exception):
            continue
        print(reply.status)


async def an_escape_does_not_excuse_it(jobs):
    for reply in await asyncio.gather(*jobs, return_exceptions=True):  # expect: ITL205
        if isinstance(reply, Exception):
            raise reply
        yield reply


async def base_exception_covers_both(jobs):
    for reply in await asyncio.gather(*jobs, return_exceptions=True):
        if isinstance(reply, BaseException):
            raise reply
        print(reply.status)


async def both_classes_named(jobs):
    for reply in await asyncio.gather(*jobs, return_exceptions=True):
        if isinstance(reply, (Exception, asyncio.CancelledError)):
            raise reply
        print(reply.status)


async def nothing_tested_and_all_passed_on(jobs):
    for reply in await asyncio.gather(*jobs, return_exceptions=True):
        yield reply


def misses_response_failed(client: OpenAI):
    for event in client.responses.create(model="m", input="hi", stream=True):  # expect: ITL205
        if event.type == "error":
            raise RuntimeError(event.message)


def soft_outcome_is_not_required(client: OpenAI):
    for event in client.responses.create(model="m", input="hi", stream=True):
        if event.type in {"error", "response.failed"}:
            raise RuntimeError(event.type)


def one_of_two_slots(engine, target):
    for indication, status, index, binds in nextCmd(engine, target):  # expect: ITL205
        if indication:
            raise RuntimeError(indication)
        print(binds)


def both_slots(engine, target):
    for indication, status, index, binds in nextCmd(engine, target):
        if indication or status:
            raise RuntimeError(indication or status)
        print(binds)


def sizes(store):
    for key in store:
        try:
            yield store.size(key)
        except KeyError as exc:
            yield exc
        except OSError as exc:
            yield exc


def exception_covers_every_caught_class(store):
    for size in sizes(store):
        if isinstance(size, Exception):
            raise size
        print(size + 1)
