from pysnmp.hlapi import getCmd
from pysnmp.hlapi.v1arch.asyncio.cmdgen import bulk_walk_cmd
from pysnmp.hlapi.v3arch.asyncio import walk_cmd


async def flagged_pysnmp_walk(request):
    async for row in walk_cmd(*request):  # expect: ITL101
        print(row[3])


def quiet_pysnmp_walk(request):
    indication, status, _index, bindings = next(getCmd(*request))
    if indication or status:
        raise RuntimeError(indication or status)
    return bindings


async def flagged_pysnmp_bulk_walk(request):
    async for *_, bindings in bulk_walk_cmd(*request):  # expect: ITL102
        print(bindings)


async def quiet_pysnmp_bulk_walk(request):
    async for indication, status, _index, bindings in bulk_walk_cmd(*request):
        if indication or status:
            break
        print(bindings)
