"""Every choice, by text, of the pieces of a file that are parsed.

Each errs only towards more: a piece that is left out could not have changed the answer.
"""

from __future__ import annotations

import re
import sys
from collections.abc import Callable, Collection, Iterable, Iterator

from iterlint.source.leads import Lead
from iterlint.source.mask import STRING
from iterlint.source.outline import Outline, Piece
from iterlint.source.survey import ITERABLE_ANNOTATION, YIELD
from iterlint.source.words import LETTER, WORD

Selector = Callable[[Piece, str], Iterable[Piece]]

_LOOK_BACK = 200
_LONGEST_NAME = 80
#: In characters of code. A shorter body costs less than a parse of its own.
_LEAST_DEFERRED = 80
_NEEDED_AT_ONCE = ("yield", "global", "NotImplementedError")
_HEADER = re.compile(r"\bdef ")
_ITERABLE = re.compile(ITERABLE_ANNOTATION)
_IMPORTED = re.compile(r"import\b(\s*\([^()]*|.*)")
_LAST_STEP = re.compile(rf"({LETTER}+)[\s)]*\.\Z")
_WHOLE_WORD = re.compile(r"(?<![\w.])\w+\b(?![\s)]*\.)")
_STAR_IMPORT = re.compile(r"import\s*\*")
_STEP_METHOD = re.compile(r"def\s+__a?next__")
_NO_STREAM = re.compile(r"@(?:\w+\.)*(?:(?:async)?contextmanager|fixture)\b")
_OPENING = re.compile(r"[\s)]*\(")
_LAST_WORD = re.compile(r"(?<![\w.])(\w+)\.\Z")
_ALIAS = re.compile(r"=[ (]*(?!None|True|False)([^\W\d][\w.]*)[ )]*\n")
_END_OF_HEADER = re.compile(r"[\s)]*:")
_BRACKET = re.compile(r"[()]")
# `x = `, `x: T`, `x, y = `, `as x:`, `x += `, `x[k] = ` and `x.append(`, but not `x == ` or `x.y`.
_STORE = re.compile(r"\s*(?:(?:\(.*\)\s*|[-+|])?=(?!=)|[:,)]|in\b|\.\s*(?:append|add|insert|put))")
_NOT_A_STORE = re.compile(r"\s*[,)]")


def with_leads(outline: Outline, leads: Iterable[Lead]) -> list[Piece]:
    """The pieces that mention one of these."""
    found: dict[Piece, None] = {}
    for lead in leads:
        pieces = outline.root.walk() if lead.kind == "everything" else _with_lead(outline, lead)
        found.update(dict.fromkeys(pieces))
    return list(found)


def may_mention(text: str, leads: Collection[Lead]) -> bool:
    """Whether a file is worth cutting. A catalogued call is often ruled out by its keywords."""
    is_spread = "**" in text
    return any(
        (lead.library and lead.kind == "name")  # It may be given another name.
        or (_has_context(text, lead) and (is_spread or _has_keywords(text, lead)))
        for lead in leads
    )


def _has_context(text: str, lead: Lead) -> bool:
    return all(word in text for word in lead.context)


def _has_keywords(text: str, lead: Lead) -> bool:
    return all(any(word in text for word in group) for group in lead.keywords)


def producers(outline: Outline) -> list[Piece]:
    """The pieces with a generator or an iterator in them, which may make errors of its own."""
    starts = [found.start() for found in YIELD.finditer(outline.text)]
    starts += [found.start() for found in _STEP_METHOD.finditer(outline.mask)]
    pieces = dict.fromkeys(outline.piece_at(at) for at in starts if outline.is_code(at))
    return [piece for piece in pieces if not _is_no_stream(piece)]


def end_of_header(piece: Piece) -> int:
    """For a function whose body is worth leaving unparsed until it is needed. Otherwise 0.

    Such a body is long, is no stub's or generator's, and binds nothing outside itself.
    """
    masked = piece.outline.mask
    if piece.kind != "def" or piece.end - piece.start < _LEAST_DEFERRED:
        return 0
    header = _HEADER.search(masked, piece.start, piece.end)
    end = piece.block_after(header.end()) if header else -1
    body = masked[end : piece.end] if end >= 0 else ""
    is_long = len(body) - body.count(" ") - body.count(STRING) >= _LEAST_DEFERRED
    text = piece.outline.text[end : piece.end] if is_long else ""
    return end if is_long and not any(word in text for word in _NEEDED_AT_ONCE) else 0


def binders(namespace: Piece, name: str) -> list[Piece]:
    """The members of a module or class that may bind a name, or change its value."""
    found = list(namespace.named(name))
    for piece in namespace.statements_with(name):
        masked = piece.outline.mask
        mentions = piece.outline.occurrences(name, piece.start, piece.end)
        if any(not _is_attribute(masked, at) for at in mentions):
            found.append(piece)
    if not namespace.parent and "*" in namespace.outline.mask:
        found += namespace.outline.remembered(_star_imports)
    return sorted(set(found), key=lambda piece: piece.start)


def storing(cls: Piece, attribute: str) -> list[Piece]:
    """The methods that may store into an attribute, or add to it."""
    outline, masked = cls.outline, cls.outline.mask
    stores = [
        at
        for at in outline.occurrences(attribute, cls.body_start, cls.end)
        if _is_attribute(masked, at) and _is_store(masked, at + len(attribute))
    ]
    return [piece for piece in dict.fromkeys(map(cls.member_at, stores)) if piece]


def declaring_global(outline: Outline, name: str) -> list[Piece]:
    return outline.remembered(_global_declarations).get(name, [])


def defining(outline: Outline, name: str) -> list[Piece]:
    """The pieces in which a function of this name may be defined."""
    found = [at for at in outline.occurrences(name) if _before(outline.mask, at).endswith("def")]
    return list(dict.fromkeys(map(outline.piece_at, found)))


def importing(outline: Outline, package: str) -> list[Piece]:
    masked = outline.mask
    found = [
        a
        for a in outline.occurrences(package)
        if _before(masked, a).endswith(("from", "import", ","))
    ]
    return list(dict.fromkeys(map(outline.piece_at, found)))


def calling(outline: Outline, name: str) -> list[Piece]:
    masked = outline.mask
    found = [at for at in outline.occurrences(name) if _OPENING.match(masked, at + len(name))]
    calls = [at for at in found if not _before(masked, at).endswith((" def", "\ndef", "class"))]
    return list(dict.fromkeys(map(outline.piece_at, calls)))


def first_names(cls: Piece) -> list[str]:
    """The word that each statement of a class begins with."""
    words = [WORD.match(cls.outline.mask, p.start) for p in cls.members if p.kind == "statement"]
    return [word[0] for word in words if word]


def _with_lead(outline: Outline, lead: Lead) -> Iterator[Piece]:
    if lead.kind == "item type":
        found = _ITERABLE.finditer(outline.text)
        yield from (outline.piece_at(at.start()) for at in found if lead.name in at[1])
        return
    if lead.kind == "iterable":
        for at in outline.occurrences(lead.name):
            is_last = _is_attribute(outline.mask, at) and _END_OF_HEADER.match(
                outline.mask, at + len(lead.name)
            )
            header = outline.mask[max(at - _LOOK_BACK, 0) : at].rpartition(":\n")[2]
            if is_last and _has_context(header, lead):
                yield outline.piece_at(at)
        return
    for at in outline.mentions(lead.name):
        if not outline.is_code(at):
            if "getattr" in outline.text[max(at - 80, 0) : at] and outline.text[at - 1] in "\"'":
                yield outline.piece_at(at)
        elif _fits(outline, lead, at):
            piece = outline.piece_at(at)
            yield piece
            yield from piece.walk() if lead.kind == "class" else ()


def _fits(outline: Outline, lead: Lead, at: int) -> bool:
    masked, end = outline.mask, at + len(lead.name)
    before = _before(masked, at)
    is_attribute = before.endswith(".") or masked[at] == "'"  # An f-string is not masked apart.
    if before.endswith((" def", "\ndef")) or before == "def":
        return False
    if lead.kind == "attribute" and not is_attribute:
        piece = outline.piece_at(at)  # A class can give its own member another name.
        return piece.kind == "statement" and piece.parent is not outline.root
    in_code = _before(outline.text, at) if masked[at] == "'" else before
    if lead.kind == "name" and not _may_be_global(outline, in_code, lead):
        return False
    if not lead.is_catalogued:
        return True
    if is_attribute and _is_of_other_module(outline, before, lead):
        return False
    piece = outline.piece_at(at)
    text = outline.text[piece.start : piece.own_end]
    opening = _OPENING.match(masked, end)
    if not _has_context(text, lead):
        return False
    if not opening and masked[at] != "'":
        # It may be given another name, and be called under that.
        return bool(lead.library) and (not is_attribute or lead.owner in text)
    arguments = outline.text[end : _closing(masked, opening.end())] if opening else text
    return "**" in arguments or _has_keywords(arguments, lead)


def _may_be_global(outline: Outline, before: str, lead: Lead) -> bool:
    """Whether a mention may be of a module's member: its name or its module's is imported."""
    imported, has_star = outline.remembered(_imported_names), outline.remembered(_star_imports)
    if not before.endswith("."):
        is_bound = has_star or lead.name in imported or outline.root.named(lead.name)
        is_held = not (lead.library or lead.is_function) and _is_variable(outline, lead.name)
        return bool(is_bound or is_held)
    module = "".join(_LAST_STEP.findall(before[-_LONGEST_NAME:]))
    if module == lead.owner or module in imported or module in outline.remembered(_aliases):
        return True
    # What a star has brought is never assigned, nor a parameter: it only stands before dots.
    return bool(has_star and module) and module not in outline.remembered(_whole_words)


def _is_variable(outline: Outline, name: str) -> bool:
    return bool(outline.root.statements_with(name) or declaring_global(outline, name))


def _aliases(outline: Outline) -> set[str]:
    """The names that are assigned something imported, or a part of that."""
    masked, names = outline.mask, set(outline.remembered(_imported_names))
    aliases: set[str] = set()
    for found in _ALIAS.finditer(masked):
        if not names.isdisjoint(found[1].split(".")):
            aliases.update(WORD.findall(_before(masked, found.start())[-_LONGEST_NAME:])[-1:])
            names |= aliases
    return aliases


def _whole_words(outline: Outline) -> set[str]:
    return set(_WHOLE_WORD.findall(outline.mask))


def _is_of_other_module(outline: Outline, before: str, lead: Lead) -> bool:
    """For `subprocess.run(...)`, when the lead is some library's `run`."""
    owner = _LAST_WORD.search(before[-_LONGEST_NAME:])
    module = owner[1] if owner else ""
    is_standard = module in sys.stdlib_module_names and module != lead.library.partition(".")[0]
    return is_standard and f"import {module}\n" in outline.mask


def _closing(masked: str, start: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(masked, start):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return bracket.start()
    return len(masked)


def _imported_names(outline: Outline) -> set[str]:
    """The words after each `import`, wherever it stands."""
    return set(WORD.findall(" ".join(_IMPORTED.findall(outline.mask))))


def _star_imports(outline: Outline) -> list[Piece]:
    found = map(outline.root.member_at, [at.start() for at in _STAR_IMPORT.finditer(outline.mask)])
    return [piece for piece in found if piece and piece.kind == "statement"]


def _global_declarations(outline: Outline) -> dict[str, list[Piece]]:
    declared: dict[str, list[Piece]] = {}
    for found in re.finditer(r"global\b([^\n;]*)", outline.mask):
        for name in WORD.findall(found[1]):
            declared.setdefault(name, []).append(outline.piece_at(found.start()))
    return declared


def _is_no_stream(piece: Piece) -> bool:
    """A context manager or a fixture is not, unless it has a generator inside it."""
    masked = piece.outline.mask
    header = masked.find("def ", piece.start, piece.end)
    if piece.kind != "def" or not _NO_STREAM.search(masked, piece.start, max(header, piece.start)):
        return False
    return masked.find("def ", header + 1, piece.end) < 0


def _before(masked: str, at: int) -> str:
    return masked[max(at - _LOOK_BACK, 0) : at].rstrip()


def _is_attribute(masked: str, at: int) -> bool:
    before = _before(masked, at)
    return before.endswith(".") and not before.endswith("..")


def _is_store(masked: str, end: int) -> bool:
    if not _NOT_A_STORE.match(masked, end):
        return _STORE.match(masked, end) is not None
    # One of several targets has an `=` or an `in` after it, outside any brackets of its own.
    line = masked[end : masked.find("\n", end) % (len(masked) + 1)]
    return bool(re.match(rf"(?:[\s,.()*]|{LETTER})*?(?:\s=\s|\bin\b|\):)", line[:_LOOK_BACK]))
