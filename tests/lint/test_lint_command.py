"""`providergen lint`: its formats, its exit status, its config and its baseline."""

import json
import re
import resource

import jsonschema
import pytest
from markdown_it import MarkdownIt

from conftest import ROOT
from small_specs import STRING, obj, widgets

MARKUP = "`a` <img src=x> [b](http://example.com) {0} @c *d*\n# e\x1b[2J"


def listed(result):
    return [(f["rule"], f["severity"]) for f in json.loads(result.stdout)["findings"]]


def test_json_gives_the_place_the_consequence_and_the_fix(cli, save):
    lines = save(widgets(password=STRING)).read_text().splitlines()
    report = json.loads(cli("lint", "spec.yaml", "--format", "json").stdout)
    (finding,) = report["findings"]
    assert lines[finding["line"] - 1].strip().startswith("password:")
    assert (finding["file"], finding["resource"]) == ("spec.yaml", "widget")
    assert finding["attribute"] == "password"
    assert "plans" in finding["consequence"] and "format: password" in finding["fix"]
    assert report["flags"]["stated"] == 2 and sum(report["flags"].values()) == 3


def test_a_flag_from_the_config_is_not_stated_by_the_spec(cli, save):
    save(widgets(size=STRING))
    overrides = {"size": {"flag": "required"}, "name": {"flag": "required"}}
    save({"resources": {"widget": {"schema": {"attributes": {"overrides": overrides}}}}}, "c.yaml")
    flags = json.loads(cli("lint", "spec.yaml", "-c", "c.yaml", "--format", "json").stdout)["flags"]
    assert (flags["stated"], flags["configured"]) == (2, 1)


@pytest.mark.parametrize(
    ("level", "status"), [(None, 0), ("error", 0), ("warning", 1), ("note", 1), ("never", 0)]
)
def test_fail_on(cli, save, level, status):
    options = ["--fail-on", level] if level else []
    assert cli("lint", save(widgets(password=STRING)), *options).exit_code == status


def test_the_config_relevels_and_switches_off(cli, save):
    save(widgets(password=STRING, createdAt=STRING))
    save("lint:\n  rules:\n    unmarked-secret: error\n    missing-read-only: off\n", "c.yaml")
    result = cli("lint", "spec.yaml", "-c", "c.yaml", "--format", "json")
    assert (result.exit_code, listed(result)) == (1, [("unmarked-secret", "error")])
    assert cli("lint", "spec.yaml", "-c", "c.yaml", "--fail-on", "never").exit_code == 0


def test_an_unknown_rule_is_refused_at_its_line(cli, save):
    result = cli("lint", save(widgets()), "-c", save("lint:\n  rules:\n    no-delet: off\n", "c"))
    assert result.exit_code == 2
    assert 'c:3: unknown rule "no-delet". Did you mean "no-delete"?' in result.stderr


def test_a_baseline_fails_only_on_what_is_new(cli, save):
    save("spec: spec.yaml\nlint: {baseline: known.json, fail_on: note}", "c.yaml")
    save(widgets(createdAt=STRING))
    assert "--update-baseline writes it" in cli("lint", "-c", "c.yaml").stderr
    assert cli("lint", "-c", "c.yaml", "--update-baseline").exit_code == 0

    save(widgets(aaa=STRING, createdAt=STRING))
    moved = cli("lint", "-c", "c.yaml")
    assert (moved.exit_code, "1 more in the baseline" in moved.stdout) == (0, True)

    save(widgets(createdAt=STRING, updatedAt=STRING))
    grown = cli("lint", "-c", "c.yaml", "--format", "json")
    assert (grown.exit_code, listed(grown)) == (1, [("missing-read-only", "warning")])


def test_a_baseline_outlives_a_longer_required_list(cli, save):
    save(widgets(part=obj("a", "b", required=["typo"])))
    cli("lint", "spec.yaml", "--baseline", "known.json", "--update-baseline")
    save(widgets(part=obj("a", "b", required=["a", "typo"])))
    assert cli("lint", "spec.yaml").exit_code == 1
    assert cli("lint", "spec.yaml", "--baseline", "known.json").exit_code == 0


@pytest.mark.parametrize(
    "options",
    [
        ("-o", "spec.yaml"),
        ("--fix-overlay", "spec.yaml"),
        ("--baseline", "notes.txt", "--update-baseline"),
        ("--fix-overlay", "notes.txt", "-o", "notes.txt"),
        ("-o", "notes.txt/report.html"),
        ("--update-baseline",),
    ],
)
def test_an_unusable_output_is_refused_and_nothing_is_lost(cli, save, options):
    files = save(widgets(createdAt=STRING)), save("mine", "notes.txt")
    before = [file.read_bytes() for file in files]
    assert cli("lint", "spec.yaml", *options).exit_code == 2
    assert [file.read_bytes() for file in files] == before


@pytest.fixture
def awkward(save):
    spec = widgets(**{MARKUP: {"type": "object"}}, part=obj("a", required=[MARKUP]))
    spec["info"]["title"] = MARKUP
    return save(spec, "my spec [1].yaml").name


def test_markup_stays_text_in_a_terminal(cli, awkward):
    text = cli("lint", awkward).stdout
    assert "<img src=x>" in text and "\\x1b[2J" in text and "\x1b" not in text


def test_markup_stays_text_in_markdown(cli, awkward):
    html = MarkdownIt().render(cli("lint", awkward, "--format", "markdown").stdout)
    assert set(re.findall(r"<(\w+)", html)) == {"h1", "h2", "p", "ol", "ul", "li", "strong", "code"}
    outside_code = re.sub("<code>.*?</code>", "", html)
    assert "@c" in html and "@c" not in outside_code and "example.com" not in outside_code


def test_sarif_is_valid_and_its_messages_hold_no_link_or_placeholder(cli, awkward, shared):
    sarif = json.loads(cli("lint", awkward, "--format", "sarif").stdout)
    schema = json.loads((shared / "cases/sarif/sarif-schema-2.1.0.json").read_bytes())
    jsonschema.validate(sarif, schema)
    results = sarif["runs"][0]["results"]
    assert [result["level"] for result in results] == ["error", "note"]
    for result in results:
        assert r"\[b\](http://example.com) {{0}}" in result["message"]["text"]
        place = result["locations"][0]["physicalLocation"]
        assert place["artifactLocation"]["uri"] == "my%20spec%20%5B1%5D.yaml"


def test_the_extension_of_out_chooses_the_format(cli, save, tmp_path):
    result = cli("lint", save(widgets(password=STRING)), "-o", "reports/spec.md")
    assert (tmp_path / "reports/spec.md").read_text().startswith("# Findings in `Demo`")
    assert (result.stdout, result.stderr) == ("", "Wrote reports/spec.md: 1 warning.\n")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_page_is_the_same_however_the_spec_was_saved(cli, save, encoding):
    path = save(widgets(password=STRING))
    clean = cli("lint", path, "--format", "html").stdout
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert cli("lint", path, "--format", "html").stdout == clean


def test_a_spec_on_one_line_still_has_excerpts(cli, save):
    spec = json.dumps(widgets(password=STRING | {"title": "Shown in the excerpt"}))
    assert "Shown in the excerpt" in cli("lint", save(spec), "--format", "html").stdout


def test_a_finding_about_what_is_absent_shows_what_is_around_it(cli, save):
    spec = widgets()
    spec["paths"]["/widgets"]["post"] = ["no operation"]
    assert "no operation" in cli("lint", save(json.dumps(spec)), "--format", "html").stdout


def test_a_baseline_with_a_name_in_place_of_a_list_is_refused_at_its_line(cli, save):
    save("format: 1\nknown:\n  unmarked-secret:\n    '#/a': password\n", "known.yaml")
    result = cli("lint", save(widgets()), "--baseline", "known.yaml")
    assert result.exit_code == 2 and "known.yaml:4: not a lint baseline" in result.stderr


def test_a_write_that_fails_leaves_the_old_file_whole(cli, save, tmp_path):
    spec, old = save(widgets(password=STRING)), save("old", "report.html")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        result = cli("lint", spec, "-o", old)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (result.exit_code, old.read_text()) == (2, "old")
    assert sorted(tmp_path.iterdir()) == [old, spec]


def test_an_edited_fix_overlay_is_not_overwritten(cli, tmp_path):
    arguments = ("lint", ROOT / "specs/example/spec.yaml", "--fix-overlay", "fixes.yaml")
    assert [cli(*arguments).exit_code for _ in range(2)] == [0, 0]
    (tmp_path / "fixes.yaml").write_text("edited")
    assert (cli(*arguments).exit_code, (tmp_path / "fixes.yaml").read_text()) == (2, "edited")


def repeating(*names):
    return widgets(**{name: STRING | {"example": 1} for name in names})


def test_a_baseline_of_the_last_release_covers_repeats_and_no_new_one(cli, save):
    pointers = {f"#/components/schemas/Widget/properties/{n}/type": [f"Widget.{n}"] for n in "ab"}
    known = save(json.dumps({"format": 1, "known": {"invalid-example": pointers}}), "known.json")
    options = "--baseline", known, "--format", "json"
    assert listed(cli("lint", save(repeating("a", "b")), *options)) == []
    (new,) = json.loads(cli("lint", save(repeating(*"abc")), *options).stdout)["findings"]
    assert new["subject"] == "Widget.c" and "repeats" not in new


@pytest.mark.parametrize("form", ["text", "markdown", "html", "json", "sarif"])
def test_every_format_shows_each_repeat_as_text(cli, save, form):
    text = cli("lint", save(repeating("a", "b", MARKUP)), "--format", form).stdout
    assert text.count("An example breaks") == 3
    assert "\x1b" not in text and (form != "html" or "<img" not in text)
