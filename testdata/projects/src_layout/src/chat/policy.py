from .model import FATAL


def enforce(event):
    if event.kind in FATAL:
        raise RuntimeError("the reply failed")
