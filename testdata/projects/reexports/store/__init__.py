from ._impl.paging import pages as list_pages
from .public import *
from .sdk import AgentRunner

scan = list_pages
