"""Settings: the defaults, under the nearest `[tool.iterlint]`, under the flags."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from iterlint.contracts import CONFIG_KEYS as CATALOGUE_KEYS
from iterlint.contracts.table import Table, suggestion
from iterlint.errors import UsageError
from iterlint.rules import RULES
from iterlint.rules.housekeeping import NOT_ANALYSED
from iterlint.source.discovery import DEFAULT_TEST_FILES, Exclusions
from iterlint.source.folders import is_inside, steps_below
from iterlint.source.globs import Globs

OUTPUT_FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab", "junit")
DEFAULT_CODES = frozenset(code for code, rule in RULES.items() if rule.default)

_SWITCHES = (
    *("check-tests", "force-exclude", "respect-gitignore"),
    *("no-cache", "statistics", "exit-zero", "quiet"),
)
KEYS = (
    *("extend", "select", "extend-select", "ignore", "per-file-ignores", "extend-per-file-ignores"),
    *("exclude", "extend-exclude", "include", "extend-include", "test-files"),
    *("baseline", "source-roots", "cache-dir", "jobs", "output-format"),
    *_SWITCHES,
    *CATALOGUE_KEYS,
)


class FileIgnore(NamedTuple):
    """One entry of `per-file-ignores`."""

    root: str
    globs: Globs
    negated: bool
    codes: frozenset[str]

    def applies_to(self, path: str) -> bool:
        steps = steps_below(self.root, path) or [path]
        return any(self.globs.matches(p, os.path.basename(p)) for p in steps) != self.negated


class Config(NamedTuple):
    """The settings of one folder. Every path is absolute."""

    exclusions: Exclusions
    cache_dir: str
    #: The `[tool.iterlint]` keys that the catalogue reads.
    catalogue: Mapping[str, Any]
    #: Where its `pyproject.toml` was found.
    folder: str | None = None
    codes: frozenset[str] = DEFAULT_CODES
    #: The selectors as they were written, which tells a full code from a prefix.
    selectors: frozenset[str] = frozenset()
    per_file_ignores: tuple[FileIgnore, ...] = ()
    extra_file_ignores: tuple[FileIgnore, ...] = ()
    check_tests: bool = False
    test_files: Globs = Globs(DEFAULT_TEST_FILES)
    baseline: str | None = None
    source_roots: tuple[str, ...] = ()
    jobs: int | None = None
    output_format: str = "full"
    force_exclude: bool = False
    respect_gitignore: bool = True
    no_cache: bool = False
    statistics: bool = False
    exit_zero: bool = False
    quiet: bool = False

    def codes_for(self, path: str) -> frozenset[str]:
        entries = self.per_file_ignores + self.extra_file_ignores
        return self.codes.difference(*(entry.codes for entry in entries if entry.applies_to(path)))


class ConfigFinder:
    """Finds each folder's settings, reading each file once. Raises `UsageError` for a mistake.

    `flags` has the keys of `[tool.iterlint]`, and wins over any file. `path` names one file to use
    for every folder, and `isolated` uses none.
    """

    def __init__(
        self, flags: Mapping[str, object], *, path: str | None = None, isolated: bool = False
    ) -> None:
        self._flags = _Flags(dict(flags), "", KEYS)
        self._working_folder = os.getcwd()
        self._searches = path is None and not isolated
        self._by_folder: dict[str, Config] = {}
        config = _defaults(self._working_folder)
        if path is not None:
            config = _apply_file(config, os.path.abspath(path), self._working_folder)
        self._fallback = _apply(config, self._flags, self._working_folder)

    @property
    def for_run(self) -> Config:
        """The working folder's settings, which decide what concerns the run as a whole."""
        return self.for_folder(self._working_folder)

    def for_file(self, path: str) -> Config:
        return self.for_folder(os.path.dirname(path))

    def for_folder(self, folder: str) -> Config:
        if not self._searches:
            return self._fallback
        if folder not in self._by_folder:
            self._by_folder[folder] = self._find(folder)
        return self._by_folder[folder]

    def exclusions_for(self, folder: str) -> Exclusions:
        return self.for_folder(folder).exclusions

    def _find(self, folder: str) -> Config:
        path = os.path.join(folder, "pyproject.toml")
        if os.path.isfile(path) and self._is_config(path):
            config = _apply_file(_defaults(folder)._replace(folder=folder), path, folder)
            return _apply(config, self._flags, self._working_folder)
        parent = os.path.dirname(folder)
        return self._fallback if parent == folder else self.for_folder(parent)

    def _is_config(self, path: str) -> bool:
        try:
            return _tool_table(_read_toml(path)) is not None
        except UsageError:
            # A template or a test fixture need not be valid, unless it was meant for us.
            if is_inside(self._working_folder, os.path.dirname(path)) or _mentions_us(path):
                raise
            return False


def matching_codes(selector: str) -> frozenset[str]:
    """The rules that a code, a prefix or `ALL` stands for; none if it is unknown."""
    prefix = "ITL" if selector == "ALL" else selector
    return frozenset(code for code in RULES if prefix.startswith("ITL") and code.startswith(prefix))


def unknown_rule(selector: str) -> str:
    """The end of a sentence about a selector that matches nothing."""
    by_name = (rule.code for rule in RULES.values() if rule.name == selector)
    hint = suggestion(next(by_name, selector.upper()), [*RULES, "ALL"])
    return f"names the unknown rule `{selector}`{hint}"


class _Flags(Table):
    """Settings given on the command line, and blamed by that spelling."""

    def reject(self, key: str, problem: str) -> NoReturn:
        raise UsageError(f"`--{key}` {problem}")


def _defaults(root: str) -> Config:
    return Config(Exclusions(root), os.path.join(root, ".iterlint_cache"), {})


def _read_toml(path: str) -> dict[str, Any]:
    import tomli  # A run that has no config, and is answered from the cache, reads no TOML.

    try:
        with open(path, encoding="utf-8-sig") as file:
            return tomli.loads(file.read())
    except OSError as error:
        raise UsageError(f"{path}: cannot be read: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: is not valid TOML: {error}") from None


def _mentions_us(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"iterlint" in file.read().replace(b"\0", b"")  # Also if saved as UTF-16.
    except OSError:
        return True


def _tool_table(document: Mapping[str, Any]) -> object:
    tools = document.get("tool")
    return tools.get("iterlint") if isinstance(tools, dict) else None


def _apply_file(config: Config, path: str, root: str, extending: Sequence[str] = ()) -> Config:
    document = _read_toml(path)
    values = _tool_table(document)
    try:
        if values is None and os.path.basename(path) == "pyproject.toml":
            raise UsageError("has no `[tool.iterlint]` table")
        table = Table(document if values is None else values, "tool.iterlint", KEYS)
        if "extend" in table:
            base = _absolute(table.required("extend"), os.path.dirname(path))
            if os.path.realpath(base) in extending:
                table.reject("extend", "leads back to itself")
            chain = [*extending, os.path.realpath(base)]
            config = _apply_file(config, base, os.path.dirname(base), chain)
        return _apply(config, table, root)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def _apply(config: Config, table: Table, root: str) -> Config:
    """`config` changed by what `table` sets. Its paths start from `root`."""
    changes: dict[str, Any] = {
        key.replace("-", "_"): table.get(key, bool, False) for key in _SWITCHES if key in table
    }
    if "per-file-ignores" in table:
        changes["per_file_ignores"] = _file_ignores(table, "per-file-ignores", root)
    if "test-files" in table:
        changes["test_files"] = Globs(table.strings("test-files"), root)
    if "baseline" in table:
        name = table.required("baseline")
        changes["baseline"] = _absolute(name, root) if name else None
    if "source-roots" in table:
        changes["source_roots"] = _source_roots(table, root)
    if "cache-dir" in table:
        changes["cache_dir"] = _absolute(table.required("cache-dir"), root)
    if "jobs" in table:
        changes["jobs"] = table.count("jobs") or None
    if contracts := {key: table.values[key] for key in CATALOGUE_KEYS if key in table}:
        changes["catalogue"] = _catalogue_config(config.catalogue, contracts, table)
    more_ignores = _file_ignores(table, "extend-per-file-ignores", root)
    return config._replace(
        extra_file_ignores=config.extra_file_ignores + more_ignores,
        codes=_select(config.codes, table),
        selectors=config.selectors.union(table.strings("select"), table.strings("extend-select")),
        exclusions=_exclusions(config.exclusions, table, root),
        output_format=table.choice("output-format", OUTPUT_FORMATS, config.output_format),
        **changes,
    )


def _absolute(path: str, root: str) -> str:
    return os.path.normpath(os.path.join(root, os.path.expanduser(path)))


def _selectors(table: Table, key: str) -> tuple[str, ...]:
    for selector in table.strings(key):
        if not matching_codes(selector):
            table.reject(key, unknown_rule(selector))
    return table.strings(key)


def _select(inherited: Collection[str], table: Table) -> frozenset[str]:
    """As in ruff, the longest selector that matches a rule decides, and `ignore` wins a tie."""
    # Choosing rules must not let a file that nobody could read pass for a clean one.
    codes = {NOT_ANALYSED.code} if "select" in table else set(inherited)
    steps = [
        (0 if selector == "ALL" else len(selector), key == "ignore", selector)
        for key in ("select", "extend-select", "ignore")
        for selector in _selectors(table, key)
    ]
    for _, ignored, selector in sorted(steps):
        codes = codes - matching_codes(selector) if ignored else codes | matching_codes(selector)
    return frozenset(codes)


def _file_ignores(table: Table, key: str, root: str) -> tuple[FileIgnore, ...]:
    patterns = table.get(key, dict, {})
    entries = Table(patterns, f"{table.where}.{key}", patterns)
    return tuple(
        FileIgnore(
            root,
            Globs([pattern.removeprefix("!")], root),
            pattern.startswith("!"),
            frozenset().union(*map(matching_codes, _selectors(entries, pattern))),
        )
        for pattern in patterns
    )


def _exclusions(inherited: Exclusions, table: Table, root: str) -> Exclusions:
    def given(key: str) -> tuple[Globs, ...]:
        return (Globs(table.strings(key), root),) if key in table else ()

    return inherited._replace(
        globs=next(iter(given("exclude")), inherited.globs),
        extra=inherited.extra + given("extend-exclude"),
        include=next(iter(given("include")), inherited.include),
        extra_include=inherited.extra_include + given("extend-include"),
    )


def _source_roots(table: Table, root: str) -> tuple[str, ...]:
    folders = {name: _absolute(name, root) for name in table.strings("source-roots")}
    for name, folder in folders.items():
        if not os.path.isdir(folder):  # Otherwise a slip would hide every producer behind it.
            table.reject("source-roots", f"names `{name}`, which is not a folder")
    return tuple(folders.values())


def _catalogue_config(
    inherited: Mapping[str, Any], keys: Collection[str], table: Table
) -> dict[str, Any]:
    from iterlint.contracts.catalogue import Catalogue

    merged = dict(inherited)
    for key in keys:
        merged[key] = [*inherited.get(key, []), *table.get(key, list, [])]
    Catalogue(merged)  # Raises now, while the file at fault is known.
    return merged
