"""The rules as Markdown, for `--explain`, SARIF and docs/rules.md."""

from __future__ import annotations

from iterlint.rules import RULES, Rule


def rule_page(rule: Rule) -> str:
    state = "On by default." if rule.default else f"Off until `--extend-select {rule.code}`."
    paragraphs = [
        f"## {rule.code} {rule.name}",
        f"{rule.summary}\n{state}",
        rule.explanation,
        f"Reported:\n\n```python\n{rule.bad}```",
        f"Write instead:\n\n```python\n{rule.good}```",
    ]
    return "\n\n".join(paragraphs) + "\n"


def manual() -> str:
    """An index, and then every rule."""
    index = [
        "# Rules\n",
        "This page is the output of `iterlint --explain ALL`.\n",
        "| Code | Name | Default | Reports |",
        "|---|---|---|---|",
        *(
            f"| [{rule.code}](#{rule.code.lower()}-{rule.name}) | {rule.name} "
            f"| {'on' if rule.default else 'off'} | {rule.summary} |"
            for rule in RULES.values()
        ),
        "",
    ]
    return "\n".join([*index, *map(rule_page, RULES.values())])
