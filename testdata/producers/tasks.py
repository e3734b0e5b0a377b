"""Items that a generator gets by awaiting its own tasks."""

import asyncio
from dataclasses import dataclass


@dataclass
class Result:
    html: str
    success: bool = True
    error_message: str = ""


async def crawl(url):
    try:
        return Result(html=open(url).read())
    except OSError as e:
        return Result(html="", success=False, error_message=str(e))


async def direct(urls):
    for url in urls:
        yield await crawl(url)


async def via_tasks(urls):
    tasks = [asyncio.create_task(crawl(u)) for u in urls]
    done, _ = await asyncio.wait(tasks)
    for task in done:
        yield await task


async def via_as_completed(urls):
    for task in asyncio.as_completed([crawl(u) for u in urls]):
        yield await task


async def main(urls):
    async for r in direct(urls):  # expect: ITL201
        print(r.html)
    async for r in via_tasks(urls):  # expect: ITL201
        print(r.html)
    async for r in via_as_completed(urls):  # expect: ITL201
        print(r.html)
