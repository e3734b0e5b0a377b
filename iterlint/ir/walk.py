"""The parts of a statement: its blocks, what it evaluates and what it binds."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from iterlint.ir import nodes as ir


def blocks_of(statement: ir.Statement) -> Sequence[ir.Block]:
    match statement:
        case ir.If():
            return [*[body for _, body in statement.branches], statement.otherwise]
        case ir.For() | ir.While():
            return statement.body, statement.otherwise
        case ir.With() | ir.Handler():
            return (statement.body,)
        case ir.Try():
            return statement.body, statement.handlers, statement.otherwise, statement.final
    return ()


def statements_in(block: ir.Block) -> Iterator[ir.Statement]:
    """In source order, at any depth, but not inside the functions and classes that it defines."""
    pending = list(reversed(block))
    while pending:
        statement = pending.pop()
        yield statement
        for inner in reversed(blocks_of(statement)):
            pending += reversed(inner)


def values_of(statement: ir.Statement) -> Sequence[ir.Expr]:
    """The expressions that a statement itself evaluates, without its targets."""
    match statement:
        case ir.Evaluate() | ir.Return() | ir.Assign():
            return (statement.value,) if statement.value else ()
        case ir.Accumulate():
            return statement.target, statement.value
        case ir.If():
            return [test for test, _ in statement.branches]
        case ir.While():
            return (statement.test,)
        case ir.For():
            return (statement.iterable,)
        case ir.With():
            return (statement.manager,)
        case ir.Raise():
            return statement.operands
        case ir.Define():
            defaults = [p.default for p in statement.scope.parameters if p.default]
            return [*statement.scope.decorators, *defaults]
    return ()


def targets_of(statement: ir.Statement) -> list[ir.Expr]:
    """The names, attributes and items that a statement itself stores into."""
    targets: Sequence[ir.Expr] = ()
    match statement:
        case ir.Assign():
            targets = statement.targets
        case ir.Accumulate() | ir.For() | ir.With() | ir.Handler() | ir.Import() | ir.Define():
            targets = (statement.target,) if statement.target else ()
    found = [leaf for target in targets for leaf in leaves_of(target)]
    for value in values_of(statement):
        if value.has_effect:
            found += [expr.operands[0] for expr in value.walk() if isinstance(expr, ir.Walrus)]
    return found


def leaves_of(target: ir.Expr) -> list[ir.Expr]:
    """`a`, `b.c` and `d` for `a, (b.c, *d)`."""
    if isinstance(target, ir.Display | ir.Starred):
        return [leaf for part in target.operands for leaf in leaves_of(part)]
    return [target]


def names_bound_in(block: ir.Block) -> set[str]:
    return {
        target.id
        for statement in statements_in(block)
        for target in targets_of(statement)
        if isinstance(target, ir.Name)
    }


def expressions_in(block: ir.Block) -> Iterator[ir.Expr]:
    """Every expression of a block's own scope, targets included."""
    for statement in statements_in(block):
        for value in values_of(statement):
            yield from value.walk()
        if isinstance(statement, ir.Assign | ir.For | ir.With):
            for target in targets_of(statement):
                if not isinstance(target, ir.Name):
                    yield from target.walk()


def free_names(scope: ir.Scope) -> frozenset[str]:
    """The variables that a scope, or one inside it, takes from outside."""
    used: set[str] = set()
    for statement in statements_in(scope.body):
        used.update(*[expr.names for expr in (*values_of(statement), *targets_of(statement))])
        if isinstance(statement, ir.Define):
            used |= free_names(statement.scope)
    own = names_bound_in(scope.body) | {parameter.name for parameter in scope.parameters}
    return frozenset(used - (own - scope.nonlocals - scope.globals))


def definitions_in(block: ir.Block) -> Iterator[ir.Scope]:
    """The functions and classes that a block defines, and the scopes inside those functions."""
    for statement in statements_in(block):
        if isinstance(statement, ir.Define):
            scope = statement.scope
            if scope.kind is ir.ScopeKind.CLASS:
                yield scope
                yield from definitions_in(scope.body)
            else:
                yield from scope.walk()
