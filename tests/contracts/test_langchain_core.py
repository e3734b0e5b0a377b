import pytest
from consumers import codes, repaired
from langchain_core.runnables import RunnableLambda

parse = RunnableLambda(lambda text: int(text))


def count_parsed(texts):
    count = 0
    for number in parse.batch(texts, return_exceptions=True):
        if number:
            count += 1
    return count


def parse_all(texts):
    parse.batch(texts)


def test_an_exception_passes_for_an_output_until_the_loop_checks(caplog):
    assert count_parsed(["1", "soup"]) == 2
    careful = repaired(count_parsed, "ITL204")
    assert (careful(["1", "2"]), caplog.text) == (2, "")
    careful(["1", "soup"])
    assert "ValueError" in caplog.text


def test_batch_raises_by_default():
    with pytest.raises(ValueError, match="soup"):
        parse_all(["1", "soup"])
    assert codes(parse_all) == []
