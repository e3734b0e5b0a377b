from confluent_kafka.admin import AdminClient
from confluent_kafka import Consumer, DeserializingConsumer, Producer
from confluent_kafka.aio import AIOConsumer, AsyncDeserializingConsumer


def flagged_kafka_poll(consumer: Consumer):
    message = consumer.poll(1.0)  # expect: ITL201
    if message is not None:
        print(message.value())


def quiet_kafka_poll(consumer: Consumer):
    consumer.poll(0)
    message = consumer.poll(1.0)
    if message is not None and not message.error():
        print(message.value())


async def flagged_kafka_consume(consumer: AIOConsumer):
    for message in await consumer.consume(100):  # expect: ITL201
        print(message.value())


def quiet_kafka_consume(consumer: Consumer):
    for message in consumer.consume(100):
        if message.error():
            print(message.error())


async def these_raise(consumer: DeserializingConsumer, twin: AsyncDeserializingConsumer, producer: Producer):
    print(consumer.poll(1.0).value())
    print((await twin.poll(1.0)).value())
    producer.poll(0)


def flagged_kafka_admin(admin: AdminClient, topics):
    admin.delete_topics(topics)  # expect: ITL303


def quiet_kafka_admin(admin: AdminClient, topics):
    for future in admin.delete_topics(topics).values():
        future.result()
