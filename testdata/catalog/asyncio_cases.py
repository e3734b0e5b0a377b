import asyncio


async def flagged_asyncio_gather(jobs):
    for page in await asyncio.gather(*jobs, return_exceptions=True):  # expect: ITL204
        if page:
            print(page.title)


async def quiet_asyncio_gather(jobs):
    for page in await asyncio.gather(*jobs):
        print(page.title)
    for page in await asyncio.gather(*jobs, return_exceptions=True):
        if isinstance(page, BaseException):
            raise page


async def flagged_asyncio_wait(start):
    await asyncio.wait([asyncio.create_task(start())])  # expect: ITL303


async def quiet_asyncio_wait(start):
    done, _pending = await asyncio.wait([asyncio.create_task(start())])
    for task in done:
        await task


async def flagged_asyncio_as_completed(start):
    for _ in asyncio.as_completed([start(), start()]):  # expect: ITL301
        pass


async def quiet_asyncio_as_completed(start):
    for job in asyncio.as_completed([start(), start()]):
        await job


async def a_race_of_signals(stop, seconds):
    timer, signal = asyncio.create_task(asyncio.sleep(seconds)), asyncio.create_task(stop.wait())
    await asyncio.wait({timer, signal}, return_when=asyncio.FIRST_COMPLETED)


async def send(link):
    await link.send()


async def coroutines_are_waited_for(link):
    await asyncio.wait([send(link)])  # expect: ITL303
