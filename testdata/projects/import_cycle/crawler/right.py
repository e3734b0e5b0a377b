from .folders import visit_folder
from .left import *
from .left import missing


def use_both(folder):
    print([text for text, _ in missing(folder)])
    return [text for text, _ in visit_folder(folder)]  # expect: ITL102
