"""The plain nodes that a definition is lowered to. They compare by identity."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from enum import Enum, auto
from typing import Literal, NamedTuple, Protocol, TypeVar

from iterlint.finding import Span

E = TypeVar("E", bound="Expr")
NO_NAMES: frozenset[str] = frozenset()


class Unit(Protocol):
    """A piece of a file that has been parsed."""

    def span_of(self, ordinal: int) -> Span: ...

    def text_of(self, ordinal: int) -> str: ...

    def quoted_type(self, quoted: Const) -> Expr | None:
        """The expression in a string that is used as a type."""


class ScopeKind(Enum):
    MODULE = auto()
    CLASS = auto()
    FUNCTION = auto()
    LAMBDA = auto()
    COMPREHENSION = auto()


class Scope:
    """A module, class, function, lambda or comprehension."""

    def __init__(self, kind: ScopeKind, name: str, parent: Scope | None, path: str = "") -> None:
        self.kind = kind
        self.name = name
        self.parent = parent
        self.path: str = parent.path if parent else path
        #: Empty for a module or class whose members are lowered one by one, on demand.
        self._body: Sequence[Statement] = ()
        #: For a long function, lowers its body when that is first needed. May raise `SourceError`.
        self.deferred: Callable[[], Sequence[Statement]] | None = None
        #: Stands for the start of its `def` statement, up to its name.
        self.title: Expr | None = None
        self.decorators: Sequence[Expr] = ()
        self.bases: Sequence[Expr] = ()
        self.parameters: Sequence[Parameter] = ()
        self.returns: Expr | None = None
        self.is_async = False
        self.is_generator = False
        self.comprehension_kind: ComprehensionKind = "generator"
        #: The names that it declares `global` or `nonlocal`.
        self.globals: set[str] = set()
        self.nonlocals: set[str] = set()
        #: The names that a comprehension binds, with `:=`, in the scope around it.
        self.leaked: set[str] = set()
        self._children: list[Scope] = []

    def __repr__(self) -> str:
        return f"<{self.qualified_name or self.path}>"

    @property
    def body(self) -> Sequence[Statement]:
        if self.deferred:
            self._body, self.deferred = self.deferred(), None
        return self._body

    @body.setter
    def body(self, block: Sequence[Statement]) -> None:
        self._body = block

    @property
    def children(self) -> list[Scope]:
        """The scopes directly inside it. For a module or class, those that have been lowered."""
        return self._children if not self.deferred or self.body else []

    def open_child(self, kind: ScopeKind, name: str) -> Scope:
        self._children.append(Scope(kind, name, self))
        return self._children[-1]

    @property
    def is_namespace(self) -> bool:
        return self.kind in (ScopeKind.MODULE, ScopeKind.CLASS)

    @property
    def is_anonymous(self) -> bool:
        return self.kind in (ScopeKind.LAMBDA, ScopeKind.COMPREHENSION)

    @property
    def named(self) -> Scope:
        """This scope, or the nearest one around it that has a name."""
        return self.parent.named if self.parent and self.is_anonymous else self

    @property
    def module(self) -> Scope:
        return self.parent.module if self.parent else self

    @property
    def owner(self) -> Scope | None:
        """The class that it is a member of."""
        return self.parent if self.parent and self.parent.kind is ScopeKind.CLASS else None

    @property
    def method(self) -> Scope | None:
        """This scope, or the nearest one around it, that is a member of a class."""
        return self if self.owner else self.parent and self.parent.method

    @property
    def receiver_name(self) -> str | None:
        """For a method, the name of its first parameter."""
        return self.parameters[0].name if self.owner and self.parameters else None

    @property
    def qualified_name(self) -> str:
        """Its dotted name within its module."""
        scope = self.named
        return f"{scope.parent.qualified_name}.{scope.name}".lstrip(".") if scope.parent else ""

    def take_parameters(self, parameters: Sequence[Parameter]) -> None:
        """Their defaults and annotations belong to the scope around it, but their names to it."""
        self.parameters = parameters
        for parameter in parameters:
            parameter.target.scope = self

    def walk(self) -> Iterator[Scope]:
        """This scope and all inside it."""
        yield self
        for child in self.children:
            yield from child.walk()


class Expr:
    """An expression. The lowering fills in where it stands."""

    __slots__ = ("has_effect", "names", "operands", "ordinal", "parent", "scope", "unit")
    unit: Unit
    scope: Scope
    #: Counts up through its unit, operands first.
    ordinal: int

    def __init__(self, operands: Sequence[Expr] = ()) -> None:
        self.operands = operands
        self.parent: Expr | None = None
        #: The variables that it mentions.
        self.names = NO_NAMES
        #: Whether it yields or binds a name, so that its evaluation cannot be put off.
        self.has_effect = False
        for operand in operands:
            operand.parent = self
            self.has_effect |= operand.has_effect
        if operands:
            first = operands[0].names
            self.names = first.union(*[o.names for o in operands]) if operands[1:] else first

    @property
    def span(self) -> Span:
        return self.unit.span_of(self.ordinal)

    def walk(self) -> Iterator[Expr]:
        """This expression and all in it, without the bodies of lambdas and comprehensions."""
        pending = [self]
        while pending:
            expr = pending.pop()
            yield expr
            pending += reversed(expr.operands)


class Name(Expr):
    __slots__ = ("id",)

    def __init__(self, name: str) -> None:
        super().__init__()
        self.id = name
        self.names = frozenset((name,))


class Const(Expr):
    """A literal. Bytes are given as text."""

    __slots__ = ("value",)

    def __init__(self, value: object) -> None:
        super().__init__()
        self.value = value


class Attr(Expr):
    __slots__ = ("base", "name")

    def __init__(self, base: Expr, name: str) -> None:
        super().__init__((base,))
        self.base = base
        self.name = name


class Index(Expr):
    __slots__ = ("base", "key")

    def __init__(self, base: Expr, key: Expr) -> None:
        super().__init__((base, key))
        self.base = base
        self.key = key


class Slice(Expr):
    """Its operands are the start and the stop."""

    __slots__ = ()


class Argument(NamedTuple):
    value: Expr
    keyword: str = ""
    star: str = ""


class Call(Expr):
    __slots__ = ("arguments", "func")

    def __init__(self, func: Expr, arguments: Sequence[Argument]) -> None:
        super().__init__((func, *[argument.value for argument in arguments]))
        self.func = func
        self.arguments = arguments


class Display(Expr):
    """A tuple, list or set."""

    __slots__ = ("is_tuple",)

    def __init__(self, items: Sequence[Expr], is_tuple: bool) -> None:
        super().__init__(items)
        self.is_tuple = is_tuple


class Dict(Expr):
    __slots__ = ("items",)

    def __init__(self, items: Sequence[tuple[Expr | None, Expr]]) -> None:
        """An item with no key is spread with `**`."""
        super().__init__([part for item in items for part in item if part])
        self.items = items


class Starred(Expr):
    __slots__ = ()


class Text(Expr):
    """An f-string or t-string. Its operands are its parts."""

    __slots__ = ()


class Operation(Expr):
    """A run of one arithmetic operator, such as `a + b + c`. "" is one that does not matter."""

    __slots__ = ("operator",)

    def __init__(self, operator: str, operands: Sequence[Expr]) -> None:
        super().__init__(operands)
        self.operator = operator


class BoolOp(Expr):
    __slots__ = ("is_and",)

    def __init__(self, is_and: bool, operands: Sequence[Expr]) -> None:
        super().__init__(operands)
        self.is_and = is_and


class Not(Expr):
    __slots__ = ()


#: Negations are lowered to `Not`. The last two come from the patterns of a `match`.
Relation = Literal["==", "is", "in", "order", "instance of", "has length"]


class Compare(Expr):
    __slots__ = ("relation",)

    def __init__(self, relation: Relation, left: Expr, right: Expr) -> None:
        super().__init__((left, right))
        self.relation = relation


class Conditional(Expr):
    """Its operands are the test, the value if it holds, and the value otherwise."""

    __slots__ = ()


class Await(Expr):
    __slots__ = ()


class Effect(Expr):
    """An expression that does something besides giving a value."""

    __slots__ = ()

    def __init__(self, operands: Sequence[Expr] = ()) -> None:
        super().__init__(operands)
        self.has_effect = True


class Yield(Effect):
    __slots__ = ()


class Walrus(Effect):
    """Its operands are the target and the value."""

    __slots__ = ()


class Capture(Walrus):
    """A name in a pattern. It binds like a walrus, and is true."""

    __slots__ = ()


class Locals(Effect):
    """`locals()`, which reads every variable."""

    __slots__ = ()


class Opaque(Expr):
    """Something that is not modelled. Whatever its operands hold is passed on."""

    __slots__ = ()


class Lambda(Expr):
    __slots__ = ("free", "function")

    def __init__(self, function: Scope, operands: Sequence[Expr], free: frozenset[str]) -> None:
        super().__init__(operands)
        self.function = function
        self.free = free
        self.names |= free


ComprehensionKind = Literal["generator", "list", "dict"]


class Comprehension(Lambda):
    """As in CPython, a generator function that is called with the first iterable."""

    __slots__ = ("element",)
    element: Expr


class Parameter(NamedTuple):
    target: Name
    #: "" for one that can be given by position, "keyword" for one that cannot, "*" or "**".
    kind: Literal["", "keyword", "*", "**"] = ""
    annotation: Expr | None = None
    default: Expr | None = None

    @property
    def name(self) -> str:
        return self.target.id


class Statement:
    __slots__ = ()


Block = Sequence[Statement]


class Evaluate(Statement):
    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.value = value


class Assign(Statement):
    __slots__ = ("annotation", "targets", "value")

    def __init__(
        self, targets: Sequence[Expr], value: Expr | None, annotation: Expr | None = None
    ) -> None:
        self.targets = targets
        self.value = value
        self.annotation = annotation


class Accumulate(Statement):
    """`target += value`, and the like."""

    __slots__ = ("operator", "target", "value")

    def __init__(self, target: Expr, operator: str, value: Expr) -> None:
        self.target = target
        self.operator = operator
        self.value = value


class Return(Statement):
    __slots__ = ("value",)

    def __init__(self, value: Expr) -> None:
        self.value = value


class Raise(Statement):
    __slots__ = ("operands",)

    def __init__(self, operands: Sequence[Expr]) -> None:
        """The exception and its cause, as far as they are given."""
        self.operands = operands


class Break(Statement):
    __slots__ = ()


class Continue(Statement):
    __slots__ = ()


class If(Statement):
    """`match` and `assert` are lowered to this too."""

    __slots__ = ("branches", "otherwise")

    def __init__(self, branches: Sequence[tuple[Expr, Block]], otherwise: Block = ()) -> None:
        self.branches = branches
        self.otherwise = otherwise


class While(Statement):
    __slots__ = ("body", "otherwise", "test")

    def __init__(self, test: Expr, body: Block, otherwise: Block) -> None:
        self.test = test
        self.body = body
        self.otherwise = otherwise


class For(Statement):
    """`yield from` is lowered to this too."""

    __slots__ = ("body", "is_async", "iterable", "otherwise", "site", "target")

    def __init__(
        self, target: Expr, iterable: Expr, body: Block, otherwise: Block, is_async: bool
    ) -> None:
        self.target = target
        self.iterable = iterable
        #: The iterable as it is written. A comprehension gets its first one as an argument.
        self.site = iterable
        self.body = body
        self.otherwise = otherwise
        self.is_async = is_async


class With(Statement):
    __slots__ = ("body", "manager", "target")

    def __init__(self, manager: Expr, target: Expr | None, body: Block) -> None:
        self.manager = manager
        self.target = target
        self.body = body


class Handler(Statement):
    __slots__ = ("body", "classes", "target")

    def __init__(self, classes: Expr | None, target: Name, body: Block) -> None:
        """With no `as`, the target is a name that the code cannot mention."""
        self.classes = classes
        self.target = target
        self.body = body


class Try(Statement):
    __slots__ = ("body", "final", "handlers", "otherwise")

    def __init__(
        self, body: Block, handlers: Sequence[Handler], otherwise: Block, final: Block
    ) -> None:
        self.body = body
        self.handlers = handlers
        self.otherwise = otherwise
        self.final = final


class Import(Statement):
    """One name of an import statement. A star import binds "*"."""

    __slots__ = ("member", "module", "submodule", "target")

    def __init__(self, target: Name, module: str, member: str = "", submodule: str = "") -> None:
        """`import a.b` binds the module `a`, and names the submodule `a.b`."""
        self.target = target
        self.module = module
        self.member = member
        self.submodule = submodule


class Define(Statement):
    __slots__ = ("scope", "target")

    def __init__(self, target: Name, scope: Scope) -> None:
        self.target = target
        self.scope = scope


def last_name(expr: Expr | None) -> str:
    """`c` for `a.b.c`."""
    return expr.id if isinstance(expr, Name) else expr.name if isinstance(expr, Attr) else ""


def dotted_name(expr: Expr) -> str:
    """`a.b.c` for itself, and nothing for an expression of any other form."""
    if isinstance(expr, Attr):
        base = dotted_name(expr.base)
        return base and f"{base}.{expr.name}"
    return last_name(expr)


def root_of(expr: Expr) -> Expr:
    """`a` for `a.b[c].d`."""
    while isinstance(expr, Attr | Index):
        expr = expr.base
    return expr


def like(model: Expr, name: str) -> Name:
    """A new name that stands where another expression does."""
    return _in_place_of(model, Name(name))


def opaque(expr: Expr) -> Opaque:
    """An expression that is handed to something outside the code."""
    return _in_place_of(expr, Opaque((expr,)))


def _in_place_of(model: Expr, made: E) -> E:
    made.unit, made.scope, made.ordinal = model.unit, model.scope, model.ordinal
    return made
