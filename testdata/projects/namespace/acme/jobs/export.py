import acme.storage.paging
from acme.extras.mirror import mirrored
from vendor.paging import pages as vendor_pages
from ..storage.paging import pages


def absolute(api):
    return [page for page, _ in acme.storage.paging.pages(api)]  # expect: ITL102


def relative(api):
    return [page for page, _ in pages(api)]  # expect: ITL102


def portion_in_another_root(api):
    return [page for page, _ in mirrored(api)]  # expect: ITL102


def module_outside_the_project(api):
    return [page for page, _ in vendor_pages(api)]
