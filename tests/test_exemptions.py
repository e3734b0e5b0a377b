"""Each exemption's example is silent, and for that very reason."""

import runpy

import pytest
from sandbox import ROOT

from iterlint import check_source
from iterlint.analysis.exemptions import PRELUDE, Exemption
from iterlint.analysis.frame import Everything
from iterlint.analysis.judging import check_scope
from iterlint.analysis.summaries import Summaries
from iterlint.contracts.catalogue import Catalogue
from iterlint.resolve.project import Project
from iterlint.source.layout import Layout, SearchPath


@pytest.mark.parametrize("exemption", Exemption, ids=lambda exemption: exemption.label)
def test_the_example(tmp_path, exemption):
    source, path = f"{PRELUDE}\n\n{exemption.value.example}", tmp_path / "app.py"
    path.write_text(source)
    project = Project(Catalogue(), Layout(SearchPath()), {}, lambda query: ())
    file = project.file(str(path))
    function = file.scope_of(file.outline.root.members[-1])
    verdicts = check_scope(Summaries(project), function, Everything()).verdicts
    assert [verdict.exemption for verdict in verdicts] == [exemption]
    assert check_source(source) == []


def test_the_page_is_current():
    script = runpy.run_path(str(ROOT / "scripts" / "document_exemptions.py"))
    assert (ROOT / "docs" / "exemptions.md").read_text("utf-8") == script["page"]()
