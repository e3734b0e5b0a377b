from collections.abc import Iterable

from result import Err, Result


def flagged_result_result(rows: Iterable[Result[int, str]]):
    for row in rows:  # expect: ITL201
        print(row.unwrap_or(0))


def quiet_result_result(rows: Iterable[Result[int, str]]):
    for row in rows:
        if isinstance(row, Err):
            raise ValueError("a row failed")
