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


def flagged_s3_delete_objects(client, batch):
    client.delete_objects(Delete=batch)  # expect: ITL303


def quiet_s3_delete_objects(client, batch):
    reply = client.delete_objects(Delete=batch)
    if reply.get("Errors"):
        raise RuntimeError(reply["Errors"])


def flagged_sqs_batch(client, batch):
    client.send_message_batch(Entries=batch)  # expect: ITL303


def quiet_sqs_batch(client, batch):
    reply = client.send_message_batch(Entries=batch)
    if reply.get("Failed"):
        raise RuntimeError(reply["Failed"])


def flagged_dynamodb_batch_write(client, batch):
    client.batch_write_item(RequestItems=batch)  # expect: ITL303


def quiet_dynamodb_batch_write(client, batch):
    reply = client.batch_write_item(RequestItems=batch)
    if reply.get("UnprocessedItems"):
        raise RuntimeError(reply["UnprocessedItems"])


def flagged_dynamodb_batch_get(client, batch):
    client.batch_get_item(RequestItems=batch)  # expect: ITL303


def quiet_dynamodb_batch_get(client, batch):
    reply = client.batch_get_item(RequestItems=batch)
    if reply.get("UnprocessedKeys"):
        raise RuntimeError(reply["UnprocessedKeys"])


def flagged_eventbridge_targets(client, batch):
    client.put_targets(Targets=batch)  # expect: ITL303


def quiet_eventbridge_targets(client, batch):
    reply = client.put_targets(Targets=batch)
    if reply.get("FailedEntries"):
        raise RuntimeError(reply["FailedEntries"])


def flagged_ecr_ecs_failures(client, batch):
    client.batch_delete_image(imageIds=batch)  # expect: ITL303


def quiet_ecr_ecs_failures(client, batch):
    reply = client.batch_delete_image(imageIds=batch)
    if reply.get("failures"):
        raise RuntimeError(reply["failures"])


def flagged_aws_errors(client, batch):
    client.batch_create_partition(PartitionInputList=batch)  # expect: ITL303


def quiet_aws_errors(client, batch):
    reply = client.batch_create_partition(PartitionInputList=batch)
    if reply.get("Errors"):
        raise RuntimeError(reply["Errors"])


def flagged_ec2_unsuccessful(client, batch):
    client.create_flow_logs(ResourceIds=batch)  # expect: ITL303


def quiet_ec2_unsuccessful(client, batch):
    reply = client.create_flow_logs(ResourceIds=batch)
    if reply.get("Unsuccessful"):
        raise RuntimeError(reply["Unsuccessful"])


def flagged_aws_failures(client, batch):
    client.batch_grant_permissions(Entries=batch)  # expect: ITL303


def quiet_aws_failures(client, batch):
    reply = client.batch_grant_permissions(Entries=batch)
    if reply.get("Failures"):
        raise RuntimeError(reply["Failures"])


def flagged_aws_member_accounts(client, batch):
    client.create_members(AccountDetails=batch)  # expect: ITL303


def quiet_aws_member_accounts(client, batch):
    reply = client.create_members(AccountDetails=batch)
    if reply.get("UnprocessedAccounts"):
        raise RuntimeError(reply["UnprocessedAccounts"])


def flagged_aws_tagging(client, batch):
    client.tag_resources(ResourceARNList=batch)  # expect: ITL303


def quiet_aws_tagging(client, batch):
    reply = client.tag_resources(ResourceARNList=batch)
    if reply.get("FailedResourcesMap"):
        raise RuntimeError(reply["FailedResourcesMap"])


def flagged_securityhub_import_findings(client, batch):
    client.batch_import_findings(Findings=batch)  # expect: ITL303


def quiet_securityhub_import_findings(client, batch):
    reply = client.batch_import_findings(Findings=batch)
    if reply.get("FailedFindings"):
        raise RuntimeError(reply["FailedFindings"])


def flagged_securityhub_update_findings(client, batch):
    client.batch_update_findings(FindingIdentifiers=batch)  # expect: ITL303


def quiet_securityhub_update_findings(client, batch):
    reply = client.batch_update_findings(FindingIdentifiers=batch)
    if reply.get("UnprocessedFindings"):
        raise RuntimeError(reply["UnprocessedFindings"])


def flagged_aws_config_evaluations(client, batch):
    client.put_evaluations(Evaluations=batch)  # expect: ITL303


def quiet_aws_config_evaluations(client, batch):
    reply = client.put_evaluations(Evaluations=batch)
    if reply.get("FailedEvaluations"):
        raise RuntimeError(reply["FailedEvaluations"])


def flagged_kendra_documents(client, batch):
    client.batch_put_document(Documents=batch)  # expect: ITL303


def quiet_kendra_documents(client, batch):
    reply = client.batch_put_document(Documents=batch)
    if reply.get("FailedDocuments"):
        raise RuntimeError(reply["FailedDocuments"])


def flagged_comprehend_batch(client, batch):
    client.batch_detect_dominant_language(TextList=batch)  # expect: ITL303


def quiet_comprehend_batch(client, batch):
    reply = client.batch_detect_dominant_language(TextList=batch)
    if reply.get("ErrorList"):
        raise RuntimeError(reply["ErrorList"])


def flagged_agentcore_memory_records(client, batch):
    client.batch_create_memory_records(records=batch)  # expect: ITL303


def quiet_agentcore_memory_records(client, batch):
    reply = client.batch_create_memory_records(records=batch)
    if reply.get("failedRecords"):
        raise RuntimeError(reply["failedRecords"])


def flagged_iot_property_values(client, batch):
    client.batch_put_asset_property_value(entries=batch)  # expect: ITL303


def quiet_iot_property_values(client, batch):
    reply = client.batch_put_asset_property_value(entries=batch)
    if reply.get("errorEntries"):
        raise RuntimeError(reply["errorEntries"])


def flagged_codeartifact_versions(client, batch):
    client.copy_package_versions(sourceRepository=batch)  # expect: ITL303


def quiet_codeartifact_versions(client, batch):
    reply = client.copy_package_versions(sourceRepository=batch)
    if reply.get("failedVersions"):
        raise RuntimeError(reply["failedVersions"])


def flagged_workspaces_requests(client, batch):
    client.create_workspaces(Workspaces=batch)  # expect: ITL303


def quiet_workspaces_requests(client, batch):
    reply = client.create_workspaces(Workspaces=batch)
    if reply.get("FailedRequests"):
        raise RuntimeError(reply["FailedRequests"])


def flagged_marketplace_metering(client, batch):
    client.batch_meter_usage(UsageRecords=batch)  # expect: ITL303


def quiet_marketplace_metering(client, batch):
    reply = client.batch_meter_usage(UsageRecords=batch)
    if reply.get("UnprocessedRecords"):
        raise RuntimeError(reply["UnprocessedRecords"])


def flagged_xray_segments(client, batch):
    client.put_trace_segments(TraceSegmentDocuments=batch)  # expect: ITL303


def quiet_xray_segments(client, batch):
    reply = client.put_trace_segments(TraceSegmentDocuments=batch)
    if reply.get("UnprocessedTraceSegments"):
        raise RuntimeError(reply["UnprocessedTraceSegments"])


def only_the_successes_are_read(client, batch):
    reply = client.delete_objects(Delete=batch)  # expect: ITL201
    print(len(reply["Deleted"]), "objects deleted")


def the_successes_are_compared_with_the_batch(client, batch):
    reply = client.delete_objects(Delete={"Objects": batch})
    if len(reply["Deleted"]) != len(batch):
        print("some objects are left")


def a_namesake_lacks_the_keyword(storage, keys):
    storage.delete_objects("bucket", keys)


async def aiobotocore_is_alike(session, batch):
    async with session.create_client("sqs") as client:
        await client.delete_message_batch(Entries=batch)  # expect: ITL303


def the_count_is_read_with_a_default(client, batch):
    reply = client.put_events(Entries=batch)
    return reply.get("FailedEntryCount", 0) == 0
