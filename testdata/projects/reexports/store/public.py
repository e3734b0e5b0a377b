from ._impl import paging

__all__ = ["everything"]


def everything(api):
    return paging.pages(api)


def entries(api):
    return paging.pages(api)
