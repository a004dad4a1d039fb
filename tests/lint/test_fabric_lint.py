"""What Fabric's maintainers could have sent to its API teams."""

import json

import jsonschema
import pytest

import providergen
from corpus import FABRIC
from providergen.lint import lint
from providergen.lint.overlay import fix_overlay
from providergen.lint.report.data import sarif
from providergen.lint.report.text import terminal
from providergen.lint.run import flag_sources
from providergen.model import walk


@pytest.fixture(scope="module")
def result(shared):
    return lint(providergen.build(shared / FABRIC))


def test_the_first_screen(result):
    screen = " ".join(" ".join(terminal(result).splitlines()[:24]).split())
    assert "Schemas shared by requests and responses" in screen and "`ServiceToken`" in screen
    assert "`CloudRouterPostRequest`" in screen.partition("do not list what they require")[2]


@pytest.mark.parametrize(
    ("rule", "subject", "line"),
    [
        ("missing-required-list", "CloudRouterPostRequest", "CloudRouterPostRequest:"),
        ("required-in-some-uses", "SimplifiedAccount.accountNumber", "accountNumber:"),
        ("required-unknown-property", "CustomField", "- isRequired"),
        ("required-server-field", "ServiceToken.uuid", "uuid:"),
        ("no-delete", "/fabric/v4/ports/{portId}", '"/fabric/v4/ports/{portId}":'),
    ],
)
def test_the_known_faults_are_at_their_lines(result, shared, rule, subject, line):
    (finding,) = (f for f in result.findings if (f.rule, f.subject) == (rule, subject))
    lines = (shared / FABRIC).read_text(encoding="utf-8").split("\n")
    assert lines[finding.line - 1].strip() == line


def test_the_sarif_is_valid(result, shared):
    schema = json.loads((shared / "cases/sarif/sarif-schema-2.1.0.json").read_bytes())
    jsonschema.validate(json.loads(sarif(result)), schema)


def test_the_overlay_keeps_the_flags_states_more_and_removes_its_findings(result, shared, tmp_path):
    def rebuild(path):
        return providergen.build(shared / FABRIC, overlays=[path])

    def flags(built):
        holders = (*built.model.resources, *built.model.data_sources)
        return [(r.name, path, a.flag) for r in holders for path, a in walk(r.attributes)]

    overlay = fix_overlay(result, rebuild)
    (tmp_path / "fixes.yaml").write_text(overlay.text, encoding="utf-8")
    after = rebuild(tmp_path / "fixes.yaml")
    assert flags(after) == flags(result.build)
    assert flag_sources(after)["stated"] > flag_sources(result.build)["stated"]
    fixed = {(finding.rule, finding.pointer) for finding in overlay.fixed}
    assert ("missing-required-list", "#/components/schemas/CloudRouterPostRequest") in fixed
    remaining = {(finding.rule, finding.pointer) for finding in lint(after).reported}
    assert remaining == {(finding.rule, finding.pointer) for finding in result.reported} - fixed
