import multiprocessing


def flagged_pool_imap(send, paths):
    with multiprocessing.Pool() as pool:
        pool.imap_unordered(send, paths)  # expect: ITL302


def quiet_pool_imap(send, paths):
    with multiprocessing.get_context("spawn").Pool() as pool:
        list(pool.imap(send, paths))
        pool.map(send, paths)
