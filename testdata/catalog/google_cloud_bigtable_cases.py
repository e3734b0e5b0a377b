from google.cloud import bigtable
from google.cloud.bigtable.data import BigtableDataClient
from google.cloud.bigtable.table import Table


def flagged_bigtable_mutate_rows(client: bigtable.Client, rows):
    client.instance("i").table("t").mutate_rows(rows)  # expect: ITL303


def quiet_bigtable_mutate_rows(table: Table, rows):
    return [row for row, status in zip(rows, table.mutate_rows(rows)) if status.code != 0]


def the_data_client_raises(client: BigtableDataClient, entries):
    client.get_table("i", "t").bulk_mutate_rows(entries)
