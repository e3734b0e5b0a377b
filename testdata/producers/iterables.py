"""Objects that are streams through `__iter__` or `__aiter__`."""


class Listing:
    def __init__(self, api):
        self.api = api

    def __iter__(self):
        for key in self.api:
            try:
                yield self.api.get(key), None
            except OSError as exc:
                yield None, exc


class Subscription:
    async def __aenter__(self):
        return self

    async def __aexit__(self, *exc_info):
        pass

    async def __aiter__(self):
        try:
            async for text in self.socket:
                yield {"type": "text", "text": text}
        except OSError as exc:
            yield {"type": "error", "message": str(exc)}


class Quiet:
    def __aiter__(self):
        return self

    async def __anext__(self):
        try:
            return await self.socket.read(), None
        except OSError:
            raise StopAsyncIteration


def constructed_inline(api):
    return [value for value, _ in Listing(api)]  # expect: ITL102


async def entered():
    async with Subscription() as events:
        return [event.get("text") async for event in events]  # expect: ITL201


def checked(api):
    return [value for value, err in Listing(api) if not err]


def built_and_never_iterated(api):
    listing = Listing(api)
    return listing.api


def test_constructor_accepts_none():
    Listing(None)


async def stops_instead_of_yielding():
    return [data async for data, _ in Quiet()]
