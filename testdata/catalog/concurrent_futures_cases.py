import concurrent.futures
from concurrent import futures
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor


def flagged_futures_as_completed(pool: ThreadPoolExecutor, send, paths):
    jobs = {pool.submit(send, path): path for path in paths}
    for job in futures.as_completed(jobs):  # expect: ITL204
        print("sent", jobs[job])


def quiet_futures_as_completed(pool: ThreadPoolExecutor, send, paths):
    jobs = [pool.submit(send, path) for path in paths]
    for _ in futures.as_completed(jobs):
        print(".")
    return [job.result() for job in jobs]


def flagged_futures_wait(pool: ThreadPoolExecutor, send, paths):
    futures.wait([pool.submit(send, path) for path in paths])  # expect: ITL303


def quiet_futures_wait(pool: ThreadPoolExecutor, send, paths):
    done, _pending = futures.wait([pool.submit(send, path) for path in paths])
    return [job.exception() for job in done]


def flagged_executor_map(send, paths):
    with ProcessPoolExecutor() as pool:
        pool.map(send, paths)  # expect: ITL302


def quiet_executor_map(pool: futures.Executor, send, paths):
    for _ in pool.map(send, paths):
        pass


def flagged_executor_submit(store, paths):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        for path in paths:
            pool.submit(store.upload, path)  # expect: ITL303


def quiet_executor_submit(store, path):
    with concurrent.futures.ThreadPoolExecutor() as pool:
        return pool.submit(store.upload, path).result()
