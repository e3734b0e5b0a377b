"""Every way of finding the class behind `client.rows()`."""

import contextlib
import functools
from dataclasses import dataclass
from typing import Annotated, Optional, Self, cast


class Client:
    def rows(self):
        for key in self.keys:
            try:
                yield self.get(key), None
            except OSError as exc:
                yield None, exc

    @classmethod
    def from_url(cls, url):
        return cls()

    def with_timeout(self, seconds) -> Self:
        return self.copy(timeout=seconds)

    def __enter__(self):
        return self

    def __exit__(self, *exc_info):
        pass

    def own_method(self):
        return [row for row, _ in self.rows()]  # expect: ITL102


class Table:
    def rows(self):
        yield from enumerate(self.cells)


class Cached(Client):
    def through_super(self):
        return [row for row, _ in super().rows()]  # expect: ITL102

    def inherited(self):
        return [row for row, _ in self.rows()]  # expect: ITL102


class Strict(Client):
    def rows(self):
        for row, err in super().rows():
            if err:
                raise err
            yield row, row.size


class Mixed(Table, Client):
    pass


shared = Client()
lazy = None


def start():
    global lazy
    lazy = Client()


def local_constructor():
    client = Client()
    return [row for row, _ in client.rows()]  # expect: ITL102


def inline_constructor():
    return [row for row, _ in Client().rows()]  # expect: ITL102


def module_global():
    return [row for row, _ in shared.rows()]  # expect: ITL102


def global_set_in_a_function():
    return [row for row, _ in lazy.rows()]  # expect: ITL102


def annotation(client: Client):
    return [row for row, _ in client.rows()]  # expect: ITL102


def optional_annotation(client: Optional["Client"] = None):
    return [row for row, _ in client.rows()]  # expect: ITL102


def annotated_dependency(client: Annotated[Client, "injected"]):
    return [row for row, _ in client.rows()]  # expect: ITL102


def annotated_local(registry):
    client: Client = registry.lookup("client")
    return [row for row, _ in client.rows()]  # expect: ITL102


def through_cast(thing):
    return [row for row, _ in cast(Client, thing).rows()]  # expect: ITL102


def subclass():
    return [row for row, _ in Cached().rows()]  # expect: ITL102


def class_method():
    return [row for row, _ in Cached.from_url("db").rows()]  # expect: ITL102


def fluent_method():
    return [row for row, _ in Client().with_timeout(3).rows()]  # expect: ITL102


def unbound_method(client):
    return [row for row, _ in Client.rows(client)]  # expect: ITL102


@functools.lru_cache
def make_client():
    return Client()


def declared_factory(registry) -> Client:
    return registry.lookup("client")


async def connect():
    return Client()


def setup():
    return Table(), Client()


@contextlib.contextmanager
def session():
    yield Client()


def factory():
    return [row for row, _ in make_client().rows()]  # expect: ITL102


def annotated_factory(registry):
    return [row for row, _ in declared_factory(registry).rows()]  # expect: ITL102


async def awaited_factory():
    client = await connect()
    return [row for row, _ in client.rows()]  # expect: ITL102


def unpacked_from_a_factory():
    table, client = setup()
    print([n for n, _ in table.rows()])
    return [row for row, _ in client.rows()]  # expect: ITL102


def with_statement():
    with Client() as client:
        return [row for row, _ in client.rows()]  # expect: ITL102


def context_manager_function():
    with session() as client:
        return [row for row, _ in client.rows()]  # expect: ITL102


def closure():
    client = Client()

    def load():
        return [row for row, _ in client.rows()]  # expect: ITL102

    return load


def default_or_given(client=None):
    client = client or Client()
    return [row for row, _ in client.rows()]  # expect: ITL102


def walrus():
    if client := make_client():
        return [row for row, _ in client.rows()]  # expect: ITL102


def element_of_a_list(clients: list[Client]):
    return [row for client in clients for row, _ in client.rows()]  # expect: ITL102


def value_of_a_dict(clients: dict[str, Client]):
    return [row for row, _ in clients["main"].rows()]  # expect: ITL102


def typed_by_its_call_site(client):
    return [row for row, _ in client.rows()]  # expect: ITL102


def call_site():
    return typed_by_its_call_site(Client())


class Service:
    declared: Client

    def __init__(self, injected: Client):
        self.built = Client()
        self.injected = injected
        self.late = None
        self.__private = Client()
        self.table = Table()

    def start(self):
        self.late = Client()

    @property
    def computed(self):
        return self.built

    @functools.cached_property
    def memoised(self) -> Client:
        return self.registry.lookup("client")

    def attributes(self):
        print([row for row, _ in self.built.rows()])  # expect: ITL102
        print([row for row, _ in self.injected.rows()])  # expect: ITL102
        print([row for row, _ in self.declared.rows()])  # expect: ITL102
        print([row for row, _ in self.late.rows()])  # expect: ITL102
        print([row for row, _ in self.__private.rows()])  # expect: ITL102
        print([row for row, _ in self.computed.rows()])  # expect: ITL102
        print([row for row, _ in self.memoised.rows()])  # expect: ITL102
        print([n for n, _ in self.table.rows()])


class ChildService(Service):
    def attribute_of_the_base(self):
        return [row for row, _ in self.built.rows()]  # expect: ITL102


@dataclass
class Context:
    service: Service


def attribute_chain(context: Context):
    return [row for row, _ in context.service.built.rows()]  # expect: ITL102


def override_is_judged_by_its_body():
    return [row for row, _ in Strict().rows()]


def first_base_wins():
    return [n for n, _ in Mixed().rows()]


def unknown_receiver(client):
    return [n for n, _ in client.rows()]


def parameter_shadows_the_global(shared):
    return [n for n, _ in shared.rows()]


def loop_variable_shadows_the_global(tables):
    return [n for shared in tables for n, _ in shared.rows()]


def rebound_to_another_class():
    source = Client()
    source = Table()
    return [n for n, _ in source.rows()]


def rebound_only_afterwards():
    source = Table()
    print([n for n, _ in source.rows()])
    source = Client()
    return source


def each_branch_has_its_own(remote):
    if remote:
        source = Client()
        return list(source.rows())
    source = Table()
    return [n for n, _ in source.rows()]


def narrowed_by_isinstance(source: Client | Table):
    if isinstance(source, Table):
        return [n for n, _ in source.rows()]
    return list(source.rows())


class Pool(Client):
    def __enter__(self):
        return Table()


def enter_returns_something_else():
    with Pool() as table:
        return [n for n, _ in table.rows()]


def annotation_is_wider_than_the_value():
    client: Client = Strict()
    return [row for row, _ in client.rows()]


def test_method_is_replaced():
    client = Client()
    client.rows = lambda: [(1, 2)]
    return [row for row, _ in client.rows()]
