"""The examples that `--explain` shows are true."""

import pytest

import iterlint
from iterlint.rules import RULES

every_rule = pytest.mark.parametrize("rule", RULES.values(), ids=list(RULES))


def codes(source, rule):
    findings = iterlint.check_source(source, extend_select=[rule.code], isolated=True)
    return {finding.code for finding in findings}


@every_rule
def test_the_bad_example_breaks_this_rule_alone(rule):
    assert codes(rule.bad, rule) == {rule.code}


@every_rule
def test_the_good_example_is_clean(rule):
    assert rule.good.strip()
    assert codes(rule.good, rule) == set()
