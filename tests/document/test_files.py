"""Specs, configs and overlays as people really save them."""

import json

import pytest
import yaml

import providergen
from providergen import InputError
from small_specs import STRING, attributes, listing, save, widgets

INPUTS = {
    "spec": widgets(size=STRING | {"description": "Größe 📦"}, colour=STRING, note=STRING),
    "config": {"resources": {"widget": {"description": "Größe", "schema": {"ignores": ["note"]}}}},
    "overlay": {
        "overlay": "1.0.0",
        "actions": [{"target": "$..properties.colour", "update": {"readOnly": True}}],
    },
}


def as_yaml(data):
    return yaml.safe_dump(data, allow_unicode=True)


def as_json(data, indent=2):
    return json.dumps(data, indent=indent, ensure_ascii=False)


FORMS = {
    "yaml with a BOM": lambda data: as_yaml(data).encode("utf-8-sig"),
    "json with a BOM": lambda data: as_json(data).encode("utf-8-sig"),
    "yaml with CRLF": lambda data: as_yaml(data).replace("\n", "\r\n"),
    "json with CRLF": lambda data: as_json(data).replace("\n", "\r\n"),
    "yaml in UTF-16": lambda data: as_yaml(data).encode("utf-16"),
    "yaml in UTF-16 BE": lambda data: ("\ufeff" + as_yaml(data)).encode("utf-16-be"),
    "json in UTF-16": lambda data: as_json(data).encode("utf-16"),
    "json with tabs": lambda data: as_json(data, "\t"),
    "json with escapes": json.dumps,
    "json with a trailing comma": lambda data: as_json(data)[:-2] + ",\n}",
    "yaml between markers": lambda data: f"# Note\n---\n{as_yaml(data)}...\n",
    "yaml with a closing separator": lambda data: f"{as_yaml(data)}---\n",
}


def model_of(folder, contents, suffix=".yaml"):
    path = {role: str(save(folder / f"{role}{suffix}", data)) for role, data in contents.items()}
    options = {"config": path["config"], "overlays": [path["overlay"]], "name": "demo"}
    return providergen.build(path["spec"], **options).model


@pytest.mark.parametrize("role", INPUTS)
@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_model(tmp_path, role, form):
    clean = model_of(tmp_path, INPUTS)
    flags = {attribute.name: attribute.flag for attribute in clean.resources[0].attributes}
    assert (flags["colour"], "note" in flags) == ("computed", False)
    assert model_of(tmp_path, INPUTS | {role: FORMS[form](INPUTS[role])}) == clean


@pytest.mark.parametrize("suffix", [".json", ".txt", ""])
def test_the_extension_does_not_matter(tmp_path, suffix):
    in_yaml = {role: as_yaml(data) for role, data in INPUTS.items()}
    assert model_of(tmp_path, in_yaml, suffix) == model_of(tmp_path, INPUTS)


HEAD = """\
openapi: 3.0.3
info: {title: Demo, version: 1}
paths:
  /widgets:
    post:
      requestBody: &body
        content: {application/json: {schema: {$ref: "#/components/schemas/Widget"}}}
      responses: {201: *body}
  /widgets/{id}:
    get:
      responses: {200: *body}
components:
  schemas:
    Widget:
      properties:
        id: {type: string}
"""


def with_properties(folder, *lines):
    text = HEAD + "".join(f"        {line}\n" for line in lines)
    return providergen.build(str(save(folder / "spec.yaml", text)), name="demo")


def test_anchors_and_merge_keys_equal_what_they_stand_for(tmp_path):
    merged = with_properties(
        tmp_path, "a: &a {type: integer, readOnly: true}", "b: {<<: *a, type: string}", "c: *a"
    )
    written = with_properties(
        tmp_path,
        "a: {type: integer, readOnly: true}",
        "b: {type: string, readOnly: true}",
        "c: {type: integer, readOnly: true}",
    )
    assert merged.model == written.model
    assert "widget.b  string  computed" in listing(merged)


def test_yaml_scalars_stay_as_they_are_written(tmp_path):
    values = "[no, on, 1:30, 2024-01-01, =, 1.10, 007]"
    found = attributes(
        with_properties(tmp_path, f"on: {{type: string, enum: {values}}}", '"<<": {type: string}')
    )
    assert found["on"].checks.enum == ("no", "on", "1:30", "2024-01-01", "=", "1.10", "007")
    assert found["unnamed"].wire_name == "<<"


def test_a_tab_inside_a_json_string_is_kept(tmp_path):
    text = json.dumps(widgets(size=STRING | {"description": "a\t📦"})).replace("\\t", "\t")
    result = providergen.build(str(save(tmp_path / "spec.json", text)), name="demo")
    assert attributes(result)["size"].description == "a\t📦"


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("", 1, "it is empty"),
        ("name: a shopping list\n", 1, "not an API spec"),
        ("resources: {}\n", 1, "pass it with -c"),
        ("<html><body>Sign in</body></html>", 1, "not an API spec"),
        ("info: {}\nopenapi: 4.0.0\n", 2, 'version "4.0.0"'),
        ("openapi: 3.0.3\npaths:\n\t/widgets: {}\n", 3, "Indent with spaces"),
        ("```yaml\nopenapi: 3.0.3\n```\n", 1, "Remove the Markdown fence"),
        ('// Note\n{\n"openapi": "3.0.3"}', 3, "Remove the // comment"),
        ("openapi:\xa03.0.3\npaths: {}\n", 2, "no-break space"),
        ('{\n"openapi": "3.0.3"\n"paths": {}}', 3, "not valid JSON"),
        ("openapi: 3.0.3\n---\nopenapi: 3.0.3\n", 3, "a second YAML document"),
        ("openapi: 3.0.3\npaths: *missing\n", 2, "*missing names no anchor"),
        ("openapi: 3.0.3\npaths: &loop\n  a: *loop\n", 3, "*loop names no anchor"),
        ("openapi: 3.0.3\ninfo: {title: Größe}\n".encode("cp1252"), 2, "Save the file as UTF-8"),
    ],
)
def test_an_unusable_file_is_refused_with_its_place(tmp_path, content, line, cause):
    path = save(tmp_path / "spec.yaml", content)
    with pytest.raises(InputError) as refusal:
        providergen.build(str(path), name="demo")
    (finding,) = refusal.value.findings
    assert (finding.file, finding.line) == (str(path), line)
    assert cause in finding.message


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.yaml: cannot read this file"):
        providergen.build(str(tmp_path / "absent.yaml"), name="demo")
