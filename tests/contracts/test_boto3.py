import json

import boto3
import botocore.session
import pytest
from botocore import xform_name
from consumers import codes

from iterlint.contracts.catalogue import Catalogue

ENTRIES = [contract for contract in Catalogue().contracts if contract.library == "boto3"]
#: The methods of a queue resource, and the operations that they call.
OF_RESOURCES = {"send_messages": "send_message_batch", "delete_messages": "delete_message_batch"}
REFUSAL = "<DeleteResult><Error><Key>a</Key><Code>AccessDenied</Code></Error></DeleteResult>"


def client_of(service, endpoint):
    credentials = {"aws_access_key_id": "unused", "aws_secret_access_key": "unused"}
    return boto3.Session(region_name="local", **credentials).client(
        service, endpoint_url=endpoint.url
    )


def forget(storage):
    storage.delete_objects(Bucket="bucket", Delete={"Objects": [{"Key": "a"}]})


def announce(queue, url):
    queue.send_message_batch(QueueUrl=url, Entries=[{"Id": "a", "MessageBody": "hello"}])


def test_a_refused_deletion_raises_nothing(serve):
    endpoint = serve([REFUSAL], "application/xml")
    forget(client_of("s3", endpoint))
    assert (endpoint.requests, codes(forget)) == (1, ["ITL303"])


def test_a_refused_message_raises_nothing(serve):
    refusal = {"Successful": [], "Failed": [{"Id": "a", "SenderFault": True, "Code": "Invalid"}]}
    endpoint = serve([json.dumps(refusal)])
    announce(client_of("sqs", endpoint), endpoint.url)
    assert (endpoint.requests, codes(announce)) == (1, ["ITL303"])


@pytest.mark.parametrize("entry", ENTRIES, ids=lambda entry: entry.id)
def test_the_entry_agrees_with_the_service_model(entry):
    session = botocore.session.Session()
    services = entry.source.removeprefix("botocore/data/").split(", ")
    operations = [
        model.operation_model(name)
        for model in map(session.get_service_model, services)
        for name in model.operation_names
    ]
    fields = {*entry.at, *entry.settled_by} or {key for key, _ in entry.errors[0].shape.fields[:1]}
    for shape in entry.call_shapes:
        method = OF_RESOURCES.get(shape.attributes[0], shape.attributes[0])
        assert any(
            fields <= operation.output_shape.members.keys()
            and set(shape.keywords) <= operation.input_shape.members.keys()
            for operation in operations
            if xform_name(operation.name) == method
        ), method
