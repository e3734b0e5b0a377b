import asyncio
from concurrent.futures import ThreadPoolExecutor, as_completed, wait

import pytest
from consumers import repaired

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


def map_only():
    with ThreadPoolExecutor() as pool:
        pool.map(int, TEXTS)


def test_a_gathered_exception_passes_for_a_result_until_the_loop_checks(caplog):
    assert asyncio.run(count_gathered(map(parse, TEXTS))) == 2
    careful = repaired(count_gathered, "ITL204")
    assert (asyncio.run(careful(map(parse, ["1", "2"]))), caplog.text) == (2, "")
    assert asyncio.run(careful(map(parse, ["soup", "1"]))) == 2
    assert "ValueError: invalid literal for int() with base 10: 'soup'" in caplog.text


@pytest.mark.parametrize("kind", ["raise", "defer"])
def test_the_other_fixes_raise_it(kind):
    with pytest.raises(ValueError, match="soup"):
        asyncio.run(repaired(count_gathered, "ITL204", kind)(map(parse, TEXTS)))


def test_the_fix_sees_a_cancelled_task(caplog):
    async def cancelled():
        raise asyncio.CancelledError

    asyncio.run(repaired(count_gathered, "ITL204")([cancelled()]))
    assert "CancelledError" in caplog.text


def test_a_future_keeps_its_exception_until_it_is_asked():
    assert count_completed() == 2
    with pytest.raises(ValueError, match="soup"):
        repaired(count_completed, "ITL204")()


@pytest.mark.parametrize(("careless", "code"), [(submit_and_wait, "ITL303"), (map_only, "ITL302")])
def test_a_dropped_result_loses_the_exception(careless, code):
    careless()
    with pytest.raises(ValueError, match="soup"):
        repaired(careless, code)()


def fail_in_a_pool(paths):
    with ThreadPoolExecutor() as pool:
        for path in paths:
            pool.submit(open, path)


def test_a_dropped_future_leaves_no_trace(tmp_path, capfd, caplog):
    fail_in_a_pool([tmp_path / "missing"])
    assert (*capfd.readouterr(), caplog.text) == ("", "", "")
    careful = repaired(fail_in_a_pool, "ITL303")
    careful([])
    with pytest.raises(FileNotFoundError):
        careful([tmp_path / "missing"])
