from store.plain import *
from store.public import *


def exported(api):
    return [page for page, _ in everything(api)]  # expect: ITL102


def left_out_of_all(table):
    return [key for key, _ in entries(table)]
