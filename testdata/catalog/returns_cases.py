from collections.abc import Iterable

from returns.result import Result


def flagged_returns_result(rows: Iterable[Result[int, str]]):
    for row in rows:  # expect: ITL201
        print(row.value_or(0))


def quiet_returns_result(rows: Iterable[Result[int, str]]):
    return sum(row.unwrap() for row in rows)
