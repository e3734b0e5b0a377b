from multiprocessing.pool import ThreadPool
import multiprocessing


def flagged_pool_imap(send, paths):
    with multiprocessing.Pool() as pool:
        pool.imap_unordered(send, paths)  # expect: ITL302


def quiet_pool_imap(send, paths):
    with multiprocessing.get_context("spawn").Pool() as pool:
        list(pool.imap(send, paths))
        pool.map(send, paths)


def flagged_pool_apply_async(store, paths):
    pool = ThreadPool()
    pool.map_async(store.upload, paths)  # expect: ITL303
    pool.close()
    pool.join()


def quiet_pool_apply_async(store, paths):
    with ThreadPool() as pool:
        pool.map_async(store.upload, paths, error_callback=print).wait()
