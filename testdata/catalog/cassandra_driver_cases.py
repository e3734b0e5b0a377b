from cassandra.concurrent import execute_concurrent, execute_concurrent_with_args


def flagged_cassandra_concurrent(session, statements):
    execute_concurrent(session, statements, 50, False)  # expect: ITL303


def quiet_cassandra_concurrent(session, statements):
    execute_concurrent(session, statements)
    for outcome in execute_concurrent(session, statements, raise_on_first_error=False):
        if not outcome.success:
            raise outcome.result_or_exc


def flagged_cassandra_concurrent_with_args(session, insert, rows):
    execute_concurrent_with_args(session, insert, rows, raise_on_first_error=False)  # expect: ITL303


def quiet_cassandra_concurrent_with_args(session, insert, rows):
    for _, result in execute_concurrent_with_args(session, insert, rows, 50, False):
        if isinstance(result, Exception):
            raise result
