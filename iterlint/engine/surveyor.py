"""The first look at a file: what it mentions and imports, without cutting or parsing it."""

from __future__ import annotations

import sys
import zlib

from iterlint.engine.records import Setup, Survey, stamp_of
from iterlint.errors import SourceError
from iterlint.source.imports import plain_imports
from iterlint.source.layout import Layout
from iterlint.source.read import read_source
from iterlint.source.scan import scan


def survey(path: str, setup: Setup, layout: Layout) -> Survey:
    content = setup.contents.get(path)
    stamp = stamp_of(path) if content is None else None
    try:
        text = read_source(path, content).text
    except SourceError:
        return Survey(None, -1, is_readable=False)
    found = scan(text)
    plain = [module for module, _ in plain_imports(text)]
    packages = {name.partition(".")[0] for name in (*plain, *[m for m, _ in found.from_imports])}
    # A library's own source reaches it without naming it.
    packages.update(layout.enclosing_names(path))
    imported = [m for m in layout.imported(path, plain, found.from_imports) if m.endswith(".py")]
    # Interned, so that each is stored and sent once.
    return Survey(
        stamp,
        zlib.crc32(text.encode(errors="replace")),
        found.names,
        found.types,
        found.item_types,
        found.type_aliases,
        found.yields,
        tuple(sorted(map(sys.intern, imported))),
        tuple(sorted(map(sys.intern, packages))),
    )
