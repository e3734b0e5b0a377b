import boto3


def flagged_kinesis_put_records(records):
    for record in boto3.client("kinesis").put_records(Records=records)["Records"]:  # expect: ITL201
        print(record.get("ShardId"))


def quiet_kinesis_put_records(records):
    reply = boto3.client("kinesis").put_records(Records=records)
    return [record for record in reply["Records"] if "ErrorCode" in record]


def flagged_firehose_put_record_batch(session: boto3.Session, records):
    session.client("firehose").put_record_batch(Records=records)  # expect: ITL303


def quiet_firehose_put_record_batch(records):
    reply = boto3.client("firehose").put_record_batch(Records=records)
    assert reply["FailedPutCount"] == 0


def flagged_eventbridge_put_events(entries):
    boto3.client("events").put_events(Entries=entries)  # expect: ITL303


def quiet_eventbridge_put_events(events):
    boto3.client("personalize-events").put_events(eventList=events)


def bedrock_raises():
    for event in boto3.client("bedrock-runtime").converse_stream(modelId="m")["stream"]:
        print(event.get("contentBlockDelta"))
