"""Settings: the defaults, under the nearest `[tool.iterlint]`, under the flags."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

from iterlint.contracts import CONFIG_KEYS as CATALOGUE_KEYS
from iterlint.contracts import SHIPPED
from iterlint.contracts.table import Table, suggestion
from iterlint.errors import UsageError
from iterlint.rules import RULES
from iterlint.rules.housekeeping import NOT_ANALYSED
from iterlint.source.discovery import DEFAULT_TEST_FILES, Exclusions
from iterlint.source.folders import is_inside, steps_below
from iterlint.source.globs import Globs
from iterlint.source.layout import SearchPath
from iterlint.source.manifest import matching_folders, read_toml, tool_table
from iterlint.source.workspace import workspace_root

OUTPUT_FORMATS = ("full", "concise", "json", "sarif", "github", "gitlab", "junit")
DEFAULT_CODES = frozenset(code for code, rule in RULES.items() if rule.default)

SWITCHES = (
    *("check-tests", "force-exclude", "respect-gitignore"),
    *("no-cache", "statistics", "exit-zero", "quiet"),
)
KEYS = (
    *("extend", "select", "extend-select", "ignore", "per-file-ignores", "extend-per-file-ignores"),
    *("exclude", "extend-exclude", "include", "extend-include", "test-files"),
    *(
        "baseline",
        "source-roots",
        "follow-packages",
        "python",
        "cache-dir",
        "jobs",
        "output-format",
    ),
    *SWITCHES,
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
    follow_packages: tuple[str, ...] = ()
    python: str | None = None
    #: What follows from those three.
    search_path: SearchPath = SearchPath()
    #: The files that it was read from, with those that are extended first.
    files: tuple[str, ...] = ()
    #: Each of those that has contracts, with all the contracts up to it.
    contract_layers: tuple[tuple[str, Mapping[str, Any]], ...] = ()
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
        self._fallback = self._with_flags(config)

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
            return self._with_flags(config)
        parent = os.path.dirname(folder)
        return self._fallback if parent == folder else self.for_folder(parent)

    def _with_flags(self, config: Config) -> Config:
        config = _apply(config, self._flags, self._working_folder)
        return _completed(config, config.folder or self._working_folder)

    def _is_config(self, path: str) -> bool:
        try:
            return tool_table(read_toml(path)) is not None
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


def _mentions_us(path: str) -> bool:
    try:
        with open(path, "rb") as file:
            return b"iterlint" in file.read().replace(b"\0", b"")  # Also if saved as UTF-16.
    except OSError:
        return True


def _apply_file(config: Config, path: str, root: str, extending: Sequence[str] = ()) -> Config:
    document = read_toml(path)
    values = tool_table(document)
    try:
        if values is None and os.path.basename(path) == "pyproject.toml":
            raise UsageError("has no `[tool.iterlint]` table")
        table = Table(document if values is None else values, "tool.iterlint", KEYS)
        is_one = isinstance(table.values.get("extend"), str)
        for name in [table.required("extend")] if is_one else table.strings("extend"):
            base = _absolute(name, os.path.dirname(path))
            if os.path.realpath(base) in extending:
                table.reject("extend", "leads back to itself")
            chain = [*extending, os.path.realpath(base)]
            config = _apply_file(config, base, os.path.dirname(base), chain)
        if any(key in table for key in CATALOGUE_KEYS):
            contracts = _merged_contracts(config.catalogue, table)
            layers = (*config.contract_layers, (path, contracts))
            config = config._replace(catalogue=contracts, contract_layers=layers)
        return _apply(config._replace(files=(*config.files, path)), table, root)
    except UsageError as error:
        raise UsageError(f"{path}: {error}") from None


def _apply(config: Config, table: Table, root: str) -> Config:
    """`config` changed by what `table` sets. Its paths start from `root`."""
    changes: dict[str, Any] = {
        key.replace("-", "_"): table.get(key, bool, False) for key in SWITCHES if key in table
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
    if "python" in table:
        changes["python"] = _environment(table, root)
    more_ignores = _file_ignores(table, "extend-per-file-ignores", root)
    return config._replace(
        extra_file_ignores=config.extra_file_ignores + more_ignores,
        follow_packages=config.follow_packages + _import_names(table),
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
    folders: list[str] = []
    for name in table.strings("source-roots"):
        path = _absolute(name, root)
        found = [path] if os.path.isdir(path) else matching_folders(os.path.expanduser(name), root)
        if not found:  # Otherwise a slip would hide every producer behind it.
            table.reject("source-roots", f"names `{name}`, which is not a folder")
        folders += found
    return tuple(folders)


def _environment(table: Table, root: str) -> str:
    from shutil import which

    from iterlint.source.environment import site_folders

    name = table.required("python")
    path = _absolute(name, root)
    path = path if os.path.exists(path) else os.path.abspath(which(name) or path)
    if not site_folders(path):
        problem = "is not a Python environment" if os.path.exists(path) else "does not exist"
        table.reject("python", f"names `{name}`, which {problem}")
    return path


def _import_names(table: Table) -> tuple[str, ...]:
    for name in table.strings("follow-packages"):
        if not all(map(str.isidentifier, name.split("."))):
            table.reject("follow-packages", f"must hold names as they are imported, not `{name}`")
    return table.strings("follow-packages")


def _merged_contracts(inherited: Mapping[str, Any], table: Table) -> dict[str, Any]:
    merged = dict(inherited)
    for key in filter(table.__contains__, CATALOGUE_KEYS):
        if key == "aliases":
            given, known = table.get(key, dict, {}), inherited.get(key, {})
            names = Table(given, f"{table.where}.{key}", given)
            merged[key] = known | {n: [*known.get(n, ()), *names.strings(n)] for n in given}
        else:
            merged[key] = [*inherited.get(key, []), *table.get(key, list, [])]
    return merged


def _completed(config: Config, project: str) -> Config:
    """With its followed packages found and its contracts checked, once all keys are known."""
    shipped: dict[str, Any] = {}
    if config.follow_packages:
        from iterlint import packages

        followed = packages.locate(config.follow_packages, config.python, project)
        follower = workspace_root(project) or project
        config = config._replace(search_path=SearchPath(config.source_roots, followed, follower))
        shipped = {SHIPPED: found} if (found := packages.shipped_contracts(followed)) else {}
    else:
        config = config._replace(search_path=SearchPath(config.source_roots))
    for path, contracts in config.contract_layers:
        from iterlint.contracts.catalogue import Catalogue

        try:
            Catalogue({**contracts, **shipped})
        except UsageError as error:
            raise UsageError(f"{path}: {error}") from None
    return config._replace(catalogue={**config.catalogue, **shipped})
