import pytest
from confluent_kafka import Consumer
from consumers import repaired


@pytest.fixture
def consumer():
    # librdkafka starts a mock broker of its own, on loopback.
    consumer = Consumer({"group.id": "cooks", "test.mock.num.brokers": 1})
    consumer.subscribe(["^no-such-topic"])
    yield consumer
    consumer.close()


def values(consumer: Consumer):
    records = []
    for message in consumer.consume(1, 30):
        records.append(message.value())
    return records


def test_an_error_passes_for_a_record(consumer):
    (text,) = values(consumer)
    assert b"topic not available" in text


def test_the_fix_logs_it_and_goes_on(consumer, caplog):
    assert repaired(values, "ITL201")(consumer) == []
    assert "UNKNOWN_TOPIC" in caplog.text
