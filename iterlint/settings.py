"""`--show-settings`: the settings that apply to one file, once configs and flags are merged."""

from __future__ import annotations

import json

from iterlint.config import SWITCHES, Config, FileIgnore
from iterlint.contracts import CONFIG_KEYS, SHIPPED
from iterlint.report.terminal import printable
from iterlint.source.discovery import DEFAULT_INCLUDE
from iterlint.source.globs import Globs

#: These are read from the config of the working folder.
_OF_THE_RUN = ("cache-dir", "jobs", "output-format", *SWITCHES[1:])


def describe(path: str, config: Config, run: Config) -> str:
    exclusions = config.exclusions
    settings: dict[str, object] = {
        "select": sorted(config.codes),
        "per-file-ignores": _ignores(config.per_file_ignores + config.extra_file_ignores),
        "rules for this file": sorted(config.codes_for(path)),
        "baseline": config.baseline,
        "exclude": _patterns(exclusions.globs),
        "extend-exclude": _patterns(*exclusions.extra),
        "include": _patterns(exclusions.include) if exclusions.include else DEFAULT_INCLUDE,
        "extend-include": _patterns(*exclusions.extra_include),
        "check-tests": config.check_tests,
        "test-files": _patterns(config.test_files),
        "source-roots": config.source_roots,
        "python": config.python,
        "follow-packages": dict(config.search_path.followed),
        "packages that ship contracts": list(config.catalogue.get(SHIPPED, ())),
    }
    settings |= {
        key: config.catalogue.get(key, {} if key == "aliases" else []) for key in CONFIG_KEYS
    }
    settings |= {key: getattr(run, key.replace("-", "_")) for key in _OF_THE_RUN}
    rows = [
        f"Resolved settings for: {path}",
        f"Settings path: {', '.join(config.files) or 'none'}",
        "",
    ]
    rows += [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in settings.items()]
    return "".join(f"{printable(row)}\n" for row in rows)


def _patterns(*all_globs: Globs) -> list[str]:
    return [pattern for globs in all_globs for pattern in globs.patterns]


def _ignores(entries: tuple[FileIgnore, ...]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for entry in entries:
        found.setdefault("!" * entry.negated + entry.globs.patterns[0], []).extend(
            sorted(entry.codes)
        )
    return found
