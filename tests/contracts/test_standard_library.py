import asyncio
from concurrent.futures import ThreadPoolExecutor, as_completed, wait

import pytest
from consumers import codes, repaired

TEXTS = ["1", "soup"]


async def parse(text):
    return int(text)


async def count_gathered(jobs):
    count = 0
    for number in await asyncio.gather(*jobs, return_exceptions=True):
        if number:
            count += 1
    return count


def count_completed():
    count = 0
    with ThreadPoolExecutor() as pool:
        for job in as_completed([pool.submit(int, text) for text in TEXTS]):
            count += job.done()
    return count


def submit_and_wait():
    with ThreadPoolExecutor() as pool:
        wait([pool.submit(int, text) for text in TEXTS])


def submit_wait_and_ask():
    with ThreadPoolExecutor() as pool:
        for job in wait([pool.submit(int, text) for text in TEXTS]).done:
            job.result()


def map_only():
    with ThreadPoolExecutor() as pool:
        pool.map(int, TEXTS)


def map_and_drain():
    with ThreadPoolExecutor() as pool:
        list(pool.map(int, TEXTS))


def test_a_gathered_exception_passes_for_a_result_until_the_loop_checks():
    assert asyncio.run(count_gathered(map(parse, TEXTS))) == 2
    with pytest.raises(ValueError, match="soup"):
        asyncio.run(repaired(count_gathered, "ITL204")(map(parse, TEXTS)))


def test_the_suggested_check_sees_a_cancelled_task():
    async def cancelled():
        raise asyncio.CancelledError

    assert asyncio.run(count_gathered([cancelled()])) == 1
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(repaired(count_gathered, "ITL204")([cancelled()]))


def test_a_future_keeps_its_exception_until_it_is_asked():
    assert count_completed() == 2
    with pytest.raises(ValueError, match="soup"):
        repaired(count_completed, "ITL204")()


@pytest.mark.parametrize(
    ("careless", "code", "careful"),
    [(submit_and_wait, "ITL303", submit_wait_and_ask), (map_only, "ITL302", map_and_drain)],
)
def test_a_dropped_result_loses_the_exception(careless, code, careful):
    careless()
    assert codes(careless) == [code]
    with pytest.raises(ValueError, match="soup"):
        careful()
    assert codes(careful) == []


def fail_in_a_pool(paths):
    with ThreadPoolExecutor() as pool:
        for path in paths:
            pool.submit(open, path)


def test_a_dropped_future_leaves_no_trace(tmp_path, capfd, caplog):
    fail_in_a_pool([tmp_path / "missing"])
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")
    assert codes(fail_in_a_pool) == ["ITL303"]
