"""This module and `right` each take `missing` from the other, and neither defines it."""

from .right import *
from .right import missing


def use(folder):
    return [text for text, _ in missing(folder)]
