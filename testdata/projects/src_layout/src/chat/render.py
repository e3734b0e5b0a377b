from . import policy
from .model import Kind


def show(event):
    if event.kind is Kind.TEXT:
        print(event.text)


def show_checked(event):
    policy.enforce(event)
    show(event)


def show_all(stream):
    for event in stream:
        show(event)


def show_all_checked(stream):
    for event in stream:
        show_checked(event)
