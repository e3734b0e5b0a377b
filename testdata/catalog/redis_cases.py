import redis
from redis import asyncio as aioredis


async def flagged_redis_pipeline(client: redis.Redis, url):
    for reply in client.pipeline().get("a").get("b").execute(False):  # expect: ITL204
        print(reply.decode())
    async with aioredis.from_url(url).pipeline() as pipe:
        await pipe.execute(raise_on_error=False)  # expect: ITL303


def quiet_redis_pipeline(client: redis.Redis):
    pipe = client.pipeline()
    pipe.execute()
    for reply in pipe.execute(raise_on_error=False):
        if isinstance(reply, redis.ResponseError):
            raise reply
