"""The pages under terraform/docs, and the configurations under terraform/examples."""

import json
import re
import shutil

import pytest
import yaml
from markdown_it import MarkdownIt

import providergen
import tofu
from corpus import MORE_SPECS, SPECS
from providergen.emit import emit
from small_specs import INTEGER, STRING, array, obj, widgets

HOSTILE = (
    "---\n# Title <script>alert(1)</script> ![x](http://example.com/x) [y](z) *b* _i_ ~~s~~ "
    "&amp; ``a`b`` \\ | {{ z }}\n\n```\n1. ${var.x} %{ if x }"
)
ODD_VALUE = 'a"b\\ ${x} $${y} %{z}\n```\u2028é'


def pages(result):
    files = emit(result.model, "terraform")
    wanted = ("terraform/docs/", "terraform/examples/")
    return {p.removeprefix("terraform/"): t for p, t in files.items() if p.startswith(wanted)}


def test_each_resource_and_data_source_has_a_page_and_an_example(build):
    files = pages(build(widgets(size=INTEGER | {"default": 3}, part=obj("code"))))
    assert sorted(files) == [
        "docs/data-sources/widget.md",
        "docs/index.md",
        "docs/resources/widget.md",
        "examples/data-sources/demo_widget/data-source.tf",
        "examples/provider/provider.tf",
        "examples/resources/demo_widget/import.sh",
        "examples/resources/demo_widget/resource.tf",
    ]
    page = files["docs/resources/widget.md"]
    assert files["examples/resources/demo_widget/resource.tf"] in page
    assert "### Required\n\n- `name` (String)\n" in page
    assert "- `size` (Number) Defaults to `3`." in page
    assert '<a id="nestedatt--part"></a>' in page
    assert "## Timeouts" in page
    assert "## Timeouts" not in files["docs/data-sources/widget.md"]
    assert "terraform import demo_widget.example '<id>'" in page


def test_packages_alone_have_no_docs(build):
    config = {"terraform": {"packages_only": True, "import_path": "example.com/a/b"}}
    assert pages(build(widgets(), config)) == {}


@pytest.mark.parametrize("text", [HOSTILE, "1. one", "- dash", "> quote", "===", "`<b>` and `"])
def test_a_description_stays_text(build, text):
    spec = widgets(note=STRING | {"description": text})
    config = {"resources": {"widget": {"description": text}}}
    _, front, body = pages(build(spec, config))["docs/resources/widget.md"].split("---\n", 2)
    assert yaml.safe_load(front)["subcategory"] == ""
    blocks = MarkdownIt("commonmark").enable(["strikethrough", "table"]).parse(body)
    assert [token.type for token in blocks[3:6]] == ["paragraph_open", "inline", "paragraph_close"]
    words = " ".join(text.split())
    assert [(t.type, t.content) for t in blocks[4].children] == [("text", words)]
    entry = next(token for token in blocks if token.content.startswith("`note`"))
    assert [(t.type, t.content) for t in entry.children[1:]] == [("text", f" (String) {words}")]


@pytest.mark.parametrize(
    "pattern",
    [r"^x.y$", r"^[^a-z]{2,}$", r"^\d+\.\d+$", r"^(on|off)-\w{5}$", r"^\S+@[^@]+$", r"^\W\D?7"],
)
def test_an_example_fits_its_pattern(build, pattern):
    spec = widgets(name=STRING | {"pattern": pattern})
    example = pages(build(spec))["examples/resources/demo_widget/resource.tf"]
    assert re.search(pattern, re.search('name = "(.*)"', example)[1])


@pytest.mark.targets
def test_opentofu_accepts_every_example(save, tmp_path):
    needed = {
        "odd": STRING | {"enum": [ODD_VALUE]},
        "code": STRING | {"pattern": r"^[A-Z]{2}-\d{4}(/(ab|cd))?$"},
        "long": STRING | {"pattern": "^[0-9a-f]+$", "minLength": 40, "maxLength": 40},
        "letters": STRING | {"pattern": r"^\p{Greek}+$"},
        "password": STRING,
        "ratio": {"type": "number", "minimum": 0.1, "maximum": 0.2},
        "below": INTEGER | {"maximum": -5},
        "ports": array(INTEGER | {"minimum": 80}) | {"uniqueItems": True, "minItems": 3},
        "grid": array(array(STRING)),
        "rules": array(obj("to", required=["to"])) | {"minItems": 2},
        "named": {"type": "object", "additionalProperties": obj("for", required=["for"])},
        "extra": {"type": "object"},
        "target": {"oneOf": [obj("host", required=["host"]), obj("url", required=["url"])]},
    }
    spec = widgets(**needed, a=STRING, b=STRING, c=STRING, d=STRING)
    spec["components"]["schemas"]["Widget"]["required"] += list(needed)
    constraints = [
        {"exactly_one_of": ["a", "b"]},
        {"required_together": ["a", "c"]},
        {"required": ["d"], "when": {"name": ["example"]}},
    ]
    config = {"discover": True, "resources": {"widget": {"constraints": constraints}}}
    out = tmp_path / "out"
    providergen.generate(save(spec), out, save(config, "config.yaml"))
    examples = out / "terraform" / "examples"
    assert tofu.run("tofu", "fmt", "-diff", "-write=false", "-recursive", cwd=examples).stdout == ""
    resource = (examples / "resources/demo_widget/resource.tf").read_text()
    source = (examples / "data-sources/demo_widget/data-source.tf").read_text()
    provider = tofu.build(out)
    assert provider.errors(resource + source) == []
    assert "var.widget_password" in resource
    assert provider.errors(resource.replace("AA-", "aa-")) != []
    odd = next(line for line in resource.splitlines() if line.startswith("  odd"))
    workspace = provider.workspace(f'output "odd" {{\n{odd.replace("odd", "value", 1)}\n}}')
    assert workspace.apply() == []
    assert json.loads(workspace.tofu("output", "-json", "odd").stdout) == ODD_VALUE


@pytest.mark.targets
@pytest.mark.corpus
@pytest.mark.parametrize("vendor", SPECS | MORE_SPECS)
def test_opentofu_accepts_the_examples_for_real_specs(shared, tmp_path, vendor):
    providergen.generate(shared / (SPECS | MORE_SPECS)[vendor], tmp_path / "out")
    provider, examples = tofu.build(tmp_path / "out"), tmp_path / "out/terraform/examples"
    assert tofu.run("tofu", "fmt", "-diff", "-write=false", "-recursive", cwd=examples).stdout == ""
    texts = [file.read_text() for file in sorted(examples.glob("*/*/*.tf"))]
    assert texts
    # As modules, each has to declare all that it refers to.
    calls = []
    space = provider.workspace((examples / "provider/provider.tf").read_text())
    for number, text in enumerate(texts):
        (module := space.folder / f"m{number}").mkdir()
        (module / "main.tf").write_text(text)
        shutil.copy(space.folder / "versions.tf.json", module)
        inputs = dict.fromkeys(re.findall(r'^variable "(.*)"', text, re.MULTILINE), "${var.any}")
        calls.append({module.name: {"source": f"./{module.name}", **inputs}})
    root = {"variable": {"any": {"type": "string"}}, "module": calls}
    (space.folder / "versions.tf.json").write_text(json.dumps(root))
    space.tofu("get")
    space.tofu("validate", "-no-color")
