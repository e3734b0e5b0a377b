"""The catalogue against its cases, its schema and its docs. test_testdata.py checks the cases."""

import ast
import re
import runpy
from pathlib import Path

import pytest
from advice import fixed

import iterlint
from iterlint.contracts.catalogue import Catalogue
from iterlint.contracts.schema import STREAM_KEYS

ROOT = Path(__file__).parent.parent
CASES = ROOT / "testdata" / "catalog"
CONTRACTS = Catalogue().contracts
MANUAL = (ROOT / "docs" / "contracts.md").read_text("utf-8")
EXAMPLES = re.findall(r"```toml\n(.*?)```\s*```python\n(.*?)```", MANUAL, re.DOTALL)

every_contract = pytest.mark.parametrize("contract", CONTRACTS, ids=lambda contract: contract.id)


def case(kind, contract):
    """The function `<kind>_<id>`, and the source of its file."""
    name = f"{kind}_{contract.id.replace('-', '_')}"
    for path in CASES.glob("*.py"):
        source = path.read_text("utf-8")
        if f"def {name}(" in source:
            return next(n for n in ast.parse(source).body if getattr(n, "name", "") == name), source
    pytest.fail(f"testdata/catalog has no function `{name}`")


@pytest.fixture
def check(tmp_path):
    """Finds the mistakes in a function, with one contract switched on or off."""

    def run(function, source, contract, enabled=True):
        # A transport is of no use without a protocol.
        switches = {other.id: True for other in CONTRACTS if contract.transport and other.protocol}
        tables = [
            f'[[tool.iterlint.streams]]\nid = "{name}"\nenabled = {str(is_on).lower()}\n'
            for name, is_on in (switches | {contract.id: enabled}).items()
        ]
        (tmp_path / "pyproject.toml").write_text("".join(tables))
        findings = iterlint.check_source(source, tmp_path / "case.py")
        return [finding for finding in findings if finding.function == function.name]

    return run


@every_contract
def test_the_flagged_case_depends_on_its_entry(contract, check):
    flagged = case("flagged", contract)
    findings = check(*flagged, contract)
    assert findings
    assert check(*flagged, contract, enabled=False) != findings


@every_contract
def test_the_quiet_case_is_quiet(contract, check):
    assert check(*case("quiet", contract), contract) == []


@every_contract
def test_each_fix_clears_its_finding(contract, check):
    function, source = case("flagged", contract)
    found = check(function, source, contract)
    for finding in found:
        assert finding.help
        for fix in finding.fixes:
            repaired = fixed(source, finding, fix.kind)
            (new,) = (
                n for n in ast.parse(repaired).body if getattr(n, "name", "") == function.name
            )
            assert len(check(new, repaired, contract)) < len(found), fix.message


@every_contract
def test_each_check_is_one_statement(contract):
    for form in contract.errors:
        for statement in filter(None, (form.check, form.unpacked_check, form.before, form.after)):
            assert len(ast.parse(statement.replace("{item}", "item")).body) == 1


def test_each_name_can_be_reached():
    # A spelling under another spelling is never looked up.
    catalogue = Catalogue()
    for spelling, name in catalogue.aliases.items():
        assert catalogue.canonical(spelling) == catalogue.canonical(name) == name


def test_the_catalogue_page_is_current():
    page = runpy.run_path(str(ROOT / "scripts" / "document_catalogue.py"))["page"]
    assert (ROOT / "docs" / "catalogue.md").read_text("utf-8") == page()


@pytest.mark.parametrize(("config", "source"), EXAMPLES, ids=range(len(EXAMPLES)))
def test_an_example_in_the_manual_does_what_it_shows(config, source, tmp_path):
    def findings(settings):
        (tmp_path / "pyproject.toml").write_text(settings)
        return [(found.location.row, found.code) for found in iterlint.check_paths(tmp_path)]

    (tmp_path / "app.py").write_text(source)
    lines = enumerate(source.splitlines(), 1)
    shown = [(row, line[-6:]) for row, line in lines if "# ITL" in line]
    assert findings(config) == shown
    assert findings("") != shown


def test_every_config_in_the_manual_has_an_example():
    assert len(EXAMPLES) == MANUAL.count("```toml") > 0


def test_the_manual_lists_the_keys_of_a_stream():
    section = MANUAL.partition("## Keys of a stream")[2].partition("\n## ")[0]
    assert set(re.findall(r"^\| `([a-z-]+)`", section, re.MULTILINE)) == set(STREAM_KEYS)


def stream(**changes):
    return {"streams": [{"calls": ["acme.rows"], "errors": [{"read": ["error"]}], **changes}]}


@pytest.mark.parametrize(
    ("config", "key", "problem"),
    [
        (stream(call=["acme.rows"]), "streams[0].call", "did you mean `calls`"),
        (stream(calls="acme.rows"), "streams[0].calls", "list of strings"),
        (stream(calls=["rows"]), "streams[0].calls", "full names"),
        (stream(calls=[]), "streams[0].calls", "is required"),
        (stream(delivery="lazy"), "streams[0].delivery", "one of stream, list, value"),
        (stream(enabled="no"), "streams[0].enabled", "true or false"),
        (stream(at="a..b"), "streams[0].at", "a path"),
        (stream(like="docker-bild"), "streams[0].like", "did you mean `docker-build`"),
        (stream(id="rows", like="rows"), "streams[0].like", "back to itself"),
        (stream(errors=["error"]), "streams[0].errors[0]", "must be a table"),
        (stream(errors=[{"mapping": True}]), "streams[0].errors[0]", "needs one of"),
        (stream(errors=[{"tag": ["type"]}]), "streams[0].errors[0].values", "is required"),
        (stream(errors=[{"read": ["1"], "length": -2}]), "streams[0].errors[0].length", "negative"),
        (
            stream(errors=[{"read": ["a"], "known": {"b": []}}]),
            "streams[0].errors[0].known",
            "must",
        ),
        (stream(when=[{"is": True}]), "streams[0].when[0].argument", "is required"),
        (stream(when=[{"argument": "strict"}]), "streams[0].when[0]", "needs one of"),
        (stream(when=[{"argument": "a", "absent": False}]), "streams[0].when[0].absent", "true"),
        (stream(**{"call-shapes": [{}]}), "streams[0].call-shapes[0].method", "is required"),
        (stream(fingerprints=[{}]), "streams[0].fingerprints[0].keys", "is required"),
        (stream(fingerprints=[{"keys": ["a"]}]), "streams[0].errors", "JSON objects"),
        (stream(over=["htpp"]), "streams[0].over", "did you mean `http`"),
        (stream(carries="http", **{"frame-at": ["a.b"]}), "streams[0].frame-at", "not paths"),
        (
            stream(when=[{"argument": "a", "is": True, "position": {"rows": "1"}}]),
            "streams[0].when[0].position.rows",
            "an integer",
        ),
        ({"streams": [{"calls": ["acme.rows"]}]}, "streams[0].errors", "is required"),
        ({"streams": [{"id": "kafka-pol"}]}, "streams[0].id", "did you mean `kafka-poll`"),
        ({"streams": [{"id": "kafka-poll", "dropped": "no"}]}, "streams[0].dropped", "one of"),
        ({"streams": {"calls": []}}, "streams", "must be a list"),
        ({"enable-streams": ["asyncio-wiat"]}, "enable-streams", "did you mean `asyncio-wait`"),
        ({"handlers": ["audit"]}, "handlers", "full names"),
    ],
)
def test_a_mistake_names_its_key(config, key, problem):
    with pytest.raises(iterlint.UsageError) as raised:
        Catalogue(config)
    assert f"`tool.iterlint.{key}`" in str(raised.value)
    assert problem in str(raised.value)
