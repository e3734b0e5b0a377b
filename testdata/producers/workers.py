"""Items that a generator's own workers build, and hand over through a future or a queue."""

import queue
import threading
from concurrent.futures import as_completed


def convert(path):
    try:
        return {"success": True, "text": path.read_text()}
    except OSError as exc:
        return {"success": False, "error": str(exc)}


def converted(pool, paths):
    for future in as_completed([pool.submit(convert, path) for path in paths]):
        yield future.result()


def ignores_the_workers_flag(pool, paths):
    return [result.get("text") for result in converted(pool, paths)]  # expect: ITL201


def reads_the_workers_flag(pool, paths):
    return [result["success"] for result in converted(pool, paths)]


def tokens(model):
    inbox = queue.Queue()

    def work():
        try:
            for token in model:
                inbox.put({"type": "token", "text": token})
        except OSError as exc:
            inbox.put({"type": "error", "message": str(exc)})
        inbox.put(None)

    threading.Thread(target=work).start()
    while True:
        event = inbox.get()
        if event is None:
            return
        yield event


def keeps_only_tokens(model):
    return [e["text"] for e in tokens(model) if e["type"] == "token"]  # expect: ITL201


def raises_what_it_receives(model):
    inbox = queue.Queue()

    def work():
        try:
            inbox.put(model.answer())
        except OSError as exc:
            inbox.put(exc)

    threading.Thread(target=work).start()
    answer = inbox.get()
    if isinstance(answer, Exception):
        raise answer
    yield answer


def nothing_is_left_to_test(model):
    return [answer.upper() for answer in raises_what_it_receives(model)]
