"""ITL402: a producer stops after some errors and continues after others."""


def stops_and_continues(source):  # expect: ITL402
    while source.more():
        try:
            yield source.read(), None
        except TimeoutError as exc:
            yield None, exc
        except OSError as exc:
            yield None, exc
            return


async def setup_stops_and_rows_continue(pool):  # expect: ITL402
    try:
        connection = await pool.connect()
    except OSError as exc:
        yield {"type": "error", "message": str(exc)}
        return
    async for raw in connection:
        try:
            yield {"type": "row", "row": raw.decode()}
        except ValueError as exc:
            yield {"type": "error", "message": str(exc)}


class Reader:
    @staticmethod
    def breaks_or_continues(source):  # expect: ITL402
        for key in source:
            try:
                yield source.read(key), None
            except KeyError as exc:
                yield None, exc
                continue
            except OSError as exc:
                yield None, exc
                break


def always_stops(source):
    for key in source:
        try:
            yield source.read(key), None
        except KeyError as exc:
            yield None, exc
            break
        except OSError as exc:
            yield None, exc
            return


def always_continues(source):
    for key in source:
        try:
            yield source.read(key), None
        except KeyError as exc:
            yield None, exc
        except OSError as exc:
            yield None, exc
            continue


def other_failures_raise(source):
    for key in source:
        try:
            yield source.read(key), None
        except KeyError as exc:
            yield None, exc
        except OSError:
            raise


def cleanup_is_not_continuing(source):
    try:
        for key in source:
            if key is None:
                yield None, KeyError("no key")
                return
            yield source.read(key), None
    except OSError as exc:
        yield None, exc
    finally:
        source.close()
