"""IPython's magics: which cells hold Python, and a cell as plain Python."""

from __future__ import annotations

import re

from iterlint.errors import SourceError
from iterlint.source.mask import mask

#: By row, how many characters stand before the text that was taken out of a line, and that text.
Cuts = dict[int, tuple[int, str]]

_PYTHON = r"(?:i?python|pypy|pyspark)[\d.]*"
#: `%%name`, or a line with which Databricks names a cell's language.
_CELL_MAGIC = re.compile(
    r"(?:[ \t]*(?:#.*)?\n)*[ \t]*(?:%%|%(?=md\b|(?:fs|python|r|scala|sh|sql)[ \t]*\n))(\w.*)\n"
)
_PYTHON_CELL = re.compile(rf"(?:script\s(?:.*[\s/\\])?)?{_PYTHON}(?:\.exe)?(?!\S)")
#: Cell magics that run their cell in the kernel's own language.
_WRAPPERS = {
    *("capture", "debug", "ipytest", "local", "memit", "mprun", "prun", "px", "pyinstrument"),
    *("scalene", "snakeviz", "time", "timeit"),
}

#: Line magics that run a statement, each with its options that take a value.
_RUNNERS = {
    "debug": "-breakpoint|b",
    "lprun": "[DTfmu]",
    "memit": "[irt]",
    "mprun": "[Tf]",
    "prun": "[DTls]",
    "time": "(?!)",
    "timeit": "[nprv]",
}
_RUNNER = re.compile(
    "|".join(
        rf"%?{name}[ \t]+(?:-(?:[a-zA-Z]*?(?:{valued})[ \t]*\S+|[a-zA-Z-]+)(?!\S)[ \t]*)*"
        for name, valued in _RUNNERS.items()
    )
)

#: Line magics that may be written without their `%`.
_AUTOMAGICS = """
    aimport alias alias_magic autoawait autocall automagic autoreload bookmark cat cd code_wrap
    colors conda config cp dhist dirs doctest_mode edit env gui hist history killbgscripts less ll
    load load_ext loadpy logoff logon logstart logstate logstop ls lsmagic macro magic mamba man
    matplotlib micromamba mkdir more mv notebook page pastebin pdb pdef pdoc pfile pinfo pinfo2 pip
    popd pprint precision psearch psource pushd pwd pycat pylab quickref recall rehashx reload_ext
    rerun reset reset_selective rm rmdir run save sc set_env store sx system tb unalias unload_ext
    uv who who_ls whos xdel xmode
"""

#: A statement that only IPython understands. `kept` is its indent and what it assigns to.
_MAGIC = re.compile(
    r"""
    ^ (?P<kept> [ \t]* (?![ \t])
        (?: (?: [^\n#"'] | "(?!"")(?:[^"\\\n]|\\.)*" | '(?!'')(?:[^'\\\n]|\\.)*' )+?
            = [ \t]* (?=[%!]) )??
    )
    (?: [%!?/,;]
      | [\w.*]+ (?: \[ [^]\n]* \] [\w.*]* )* \?\?? [ \t]* $
      | (?: AUTOMAGICS ) [ \t]+ (?! (?: and | if | in | is | not | or ) \b )
        (?: [\w~$"'{] | !(?!=) | \*\.[a-zA-Z] | [-./]+ (?![ =]) )
    )
    (?: \\\n | . )* \n
    """.replace("AUTOMAGICS", "|".join([*_AUTOMAGICS.split(), *_RUNNERS])),
    re.VERBOSE | re.MULTILINE,
)
_QUOTE = re.compile("[\"']")


def holds_python(cell: str, language: str) -> bool:
    """A magic at the top of a cell overrules its language."""
    position = 0
    while magic := _CELL_MAGIC.match(cell, position):
        if _PYTHON_CELL.match(magic[1]):
            return True
        if magic[1].split()[0] not in _WRAPPERS:
            return False
        position = magic.end()
    return re.search(_PYTHON, language.lower()) is not None


def without_magics(cell: str, first_row: int) -> tuple[str, Cuts]:
    """The cell with each magic replaced by the statement that it runs, or else by `...`."""
    pieces: list[str] = []
    cuts: Cuts = {}
    copied, row = 0, first_row
    for magic in _magics(cell):
        start = magic.end("kept")
        pieces.append(cell[copied:start])
        row += cell.count("\n", copied, start)
        if prefix := _before_python(cell[start : magic.end()]):
            cuts[row] = (len(magic["kept"]), prefix)
            copied = start + len(prefix)
        else:
            rows = magic[0].count("\n")
            pieces.append("..." + "\n" * rows)
            copied, row = magic.end(), row + rows
    return "".join([*pieces, cell[copied:]]), cuts


def _before_python(magic: str) -> str:
    """`%timeit -n 3 ` for `%timeit -n 3 f(x)`. Empty for a magic that runs no Python."""
    runner = _RUNNER.match(magic)
    if not runner:
        return ""
    statement = magic[runner.end() :]
    return "" if statement[0] in "#\\\n" or _MAGIC.match(statement) else runner[0]


def _magics(cell: str) -> list[re.Match[str]]:
    """The lines that look like a magic, and stand where a statement may begin."""
    magics = []
    counted = position = depth = 0
    while magic := _MAGIC.search(cell, position):
        position = magic.end()
        try:
            masked = mask(f"\n{cell[counted : magic.start()]}")
        except SourceError:  # This is the middle of a string, which lasts at least to a quote.
            quote = _QUOTE.search(cell, magic.start())
            position = max(position, quote.end() if quote else len(cell))
            continue
        if masked.endswith("\n"):
            depth = max(0, depth + masked.count("(") - masked.count(")"))
            counted = magic.start()
            if not depth:  # Otherwise this is the middle of a statement, such as `% 2)`.
                magics.append(magic)
                counted = position
    return magics
