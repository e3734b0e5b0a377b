from dask.distributed import wait


def flagged_dask_wait(client, work, inputs):
    wait(client.map(work, inputs))  # expect: ITL303


def quiet_dask_wait(client, work, inputs):
    done, _ = wait(client.map(work, inputs))
    return [future for future in done if future.status == "error"]
