import aiohttp


async def flagged_aiohttp_websocket(session, url):
    async with session.ws_connect(url) as socket:
        async for message in socket:  # expect: ITL201
            if message.type == aiohttp.WSMsgType.TEXT:
                print(message.data)


async def quiet_aiohttp_websocket(socket: aiohttp.ClientWebSocketResponse):
    async for message in socket:
        if message.type == aiohttp.WSMsgType.ERROR:
            raise message.data
