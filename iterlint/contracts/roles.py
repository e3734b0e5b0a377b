"""What a helper from a library does. `[roles]` in the catalogue gives each name its role."""

from enum import Enum


class Role(Enum):
    """A name that starts with a dot is a method, on a receiver that cannot be followed."""

    # What it gives back.
    PASS_THROUGH = "pass-through"  # Its first argument.
    LAST_ARGUMENT = "last-argument"
    COPY = "copy"  # A copy of its receiver.
    ENCODE = "encode"  # Its argument or receiver, as text.
    DECODE = "decode"  # What its argument, which is JSON, stands for.
    TRANSCODE = "transcode"  # Its argument, which is bytes, as text.
    FROM_MAPPING = "from-mapping"  # An instance of its class, with the fields of a dict.
    SAME_STREAM = "same-stream"  # The stream that it is a method of.
    DRAIN = "drain"  # Nothing: it reads the stream that it is a method of to its end.
    NUMBER = "number"
    PROCESS_OUTPUT = "process-output"
    TRACEBACK = "traceback"  # A description of the exception that is being handled.
    INERT = "inert"  # Nothing that depends on an error.

    # It works like the built-in function, or the one in `itertools` or `functools`, of that name.
    ANY = "any"
    BOOL = "bool"
    CHAIN = "chain"
    DICT = "dict"
    ENUMERATE = "enumerate"
    FILTER = "filter"
    FLATTEN = "flatten"
    GETATTR = "getattr"
    HASATTR = "hasattr"
    ISINSTANCE = "isinstance"
    LEN = "len"
    LIST = "list"
    MAP = "map"
    MAX = "max"
    NAMEDTUPLE = "namedtuple"
    NAMESPACE = "namespace"
    NEXT = "next"
    PARTIAL = "partial"
    SLICE = "islice"
    SUM = "sum"
    SUPER = "super"
    TYPE = "type"
    ZIP = "zip"
    COUNTER = "counter"
    EMPTY = "empty"  # Makes an empty collection, such as a queue.

    # Work that runs elsewhere.
    SUBMIT = "submit"  # Calls its first argument, and gives a future.
    SUBMIT_SECOND = "submit-second"
    SCHEDULE = "schedule"  # Turns an awaitable into a future.
    ASK = "ask"  # Takes a future's result or exception.
    CANCEL = "cancel"
    JOIN = "join"  # Waits until a pool has done its work.
    CANNOT_FAIL = "cannot-fail"
    IDLE = "idle"  # With no arguments, it only waits for something, as `Event.wait` does.
    SUPPRESS = "suppress"

    # Where a value goes.
    LOG = "log"
    DEBUG_LOG = "debug-log"
    LOG_AT_LEVEL = "log-at-level"
    DEBUG_LEVEL = "debug-level"
    EXIT = "exit"  # Never returns.
    HANDLER = "handler"  # One of the config's `handlers`.

    # Decorators, and defaults of fields and parameters.
    TRANSPARENT_DECORATOR = "transparent-decorator"
    STATIC_METHOD = "static-method"
    CLASS_METHOD = "class-method"
    PROPERTY = "property"
    CONTEXT_MANAGER = "context-manager"
    REPLACES_FUNCTION = "replaces-function"  # What it decorates is no longer called as written.
    FIELD = "field"
    DEPENDENCY = "dependency"

    # Types.
    ITERATOR_TYPE = "iterator-type"
    ITERABLE_TYPE = "iterable-type"
    COLLECTION_TYPE = "collection-type"
    MAPPING_TYPE = "mapping-type"
    TUPLE_TYPE = "tuple-type"
    UNION_TYPE = "union-type"
    OPTIONAL_TYPE = "optional-type"
    WRAPPER_TYPE = "wrapper-type"  # Stands for its first argument.
    LITERAL_TYPE = "literal-type"
    SELF_TYPE = "self-type"
    ANY_TYPE = "any-type"
    TYPE_VARIABLE = "type-variable"
    ENUM_BASE = "enum-base"
    TUPLE_BASE = "tuple-base"
    MAPPING_BASE = "mapping-base"
    PROTOCOL_BASE = "protocol-base"
    PLAIN_BASE = "plain-base"  # A base class that brings no members of interest.

    # Tests.
    EXPECTS_ERROR = "expects-error"
    TEST_DOUBLE = "test-double"
    PATCH = "patch"
