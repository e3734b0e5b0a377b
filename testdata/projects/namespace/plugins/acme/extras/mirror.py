from acme.storage.paging import pages


def mirrored(api):
    yield from pages(api.mirror)
