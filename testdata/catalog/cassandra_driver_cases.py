from cassandra.cluster import Session
from cassandra.concurrent import execute_concurrent_async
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


def flagged_cassandra_session(session: Session, statement, rows):
    session.execute_concurrent_with_args(statement, rows, 50, False)  # expect: ITL303


def quiet_cassandra_session(session: Session, statements):
    session.execute_concurrent(statements, 50)


def flagged_cassandra_concurrent_async(session, statements):
    for _, rows in execute_concurrent_async(session, statements).result():  # expect: ITL102
        print(rows.one())


def quiet_cassandra_concurrent_async(session, statements):
    for success, outcome in execute_concurrent_async(session, statements).result():
        if not success:
            raise outcome


def flagged_cassandra_session_async(session: Session, statements):
    session.execute_concurrent_async(statements)  # expect: ITL303


def quiet_cassandra_session_async(session: Session, statements):
    session.execute_concurrent_async(statements, raise_on_first_error=True).result()
