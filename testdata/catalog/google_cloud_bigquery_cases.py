from google.cloud import bigquery


def flagged_bigquery_insert_rows(client: bigquery.Client, rows):
    client.insert_rows("table", rows)  # expect: ITL303


def quiet_bigquery_insert_rows(client: bigquery.Client, rows):
    if client.insert_rows_json("table", rows):
        raise RuntimeError("rows were rejected")
    rejected = client.insert_rows_json("table", rows)
    assert rejected == []
    for row in client.insert_rows_json("table", rows):
        print(row["index"])


def flagged_bigquery_insert_dataframe(client, table, frame):
    client.insert_rows_from_dataframe(table, frame)  # expect: ITL303


def quiet_bigquery_insert_dataframe(client, table, frame):
    assert not any(client.insert_rows_from_dataframe(table, frame))
