"""The Markdown reports, as a real parser reads them."""

import json

import pytest
from markdown_it import MarkdownIt

from small_specs import STRING, crud, obj, openapi
from spec_pairs import widget

PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
HOSTILE = [
    "[ZZ](https://example.com/ZZ) ![ZZ](x) <https://example.com/ZZ>",
    "@ZZ #1 www.example.com/ZZ :ZZ: $ZZ$",
    "` <img src=ZZ> `` *ZZ* ``` ~~ZZ~~ {0} {}",
    "ZZ | ZZ \\| ZZ \\\\| `ZZ\\",
    "ZZ\n\n# ZZ\r\n```\n</details><!-- ZZ\u2028ZZ",
]


def assert_inert(markdown, columns):
    """Every ZZ is inside code, and the only markup is the report's own."""
    tokens = PARSER.parse(markdown)
    inline = [child for token in tokens for child in token.children or ()]
    assert {t.type for t in inline} <= {"text", "code_inline", "strong_open", "strong_close"}
    assert any("ZZ" in token.content for token in inline)
    outside = [t for t in (*tokens, *inline) if t.type not in ("code_inline", "fence", "inline")]
    assert [token.content for token in outside if "ZZ" in token.content] == []
    rows = [line for line in markdown.splitlines() if line.startswith("|")]
    assert {row.replace("\\|", "").count("|") for row in rows} == {columns + 1}
    html = "".join(token.content for token in tokens if token.type == "html_block")
    assert html.count("<details>") == html.count("</details>") == html.count("<") / 4


@pytest.mark.parametrize("text", HOSTILE)
def test_spec_text_is_inert_in_a_diff(cli, save, text):
    old = widget(a=STRING | {"enum": ["x", text]}, b=STRING | {"default": text}, c=STRING)
    old["paths"] |= openapi(crud(f"/{text.replace('{', '').replace('}', '')}s", obj("id")))["paths"]
    new = widget(a=STRING | {"enum": ["x"]}, b=STRING, c=STRING | {"pattern": text.strip("\\")})
    new["components"]["schemas"]["Widget"]["properties"][text] = STRING | {"description": text}
    new["servers"] = [{"url": f"https://example.com/{text}"}]
    config = save({"accept": [{"change": "enum-narrowed", "reason": text}]}, "config.yaml")
    sides = save(old, "old.yaml"), save(new, "@ZZ `|*new*.yaml")
    assert_inert(cli("diff", *sides, "-c", config, "--format", "markdown").stdout, columns=4)


@pytest.mark.parametrize("text", HOSTILE)
@pytest.mark.parametrize(("options", "columns"), [((), 4), (("--adopt",), 3)])
def test_published_text_is_inert_in_an_audit(cli, save, text, options, columns):
    block = {"block": {"attributes": {text: {"type": "string", "optional": True}}}}
    schemas = {"resource_schemas": {"demo_widget": block, f"demo_{text}": block}}
    schema = save(json.dumps({"provider_schemas": {"a/b/demo": schemas}}), "schema.json")
    result = cli("audit", save(widget()), "--schema", schema, "--format", "markdown", *options)
    assert_inert(result.stdout, columns)


def test_a_long_report_is_cut_cleanly(cli, save):
    many = {f"größe_{n:03}_{'x' * 40}": STRING for n in range(300)}
    limited = dict.fromkeys(many, STRING | {"maxLength": 9})
    old, new = save(widget(**many), "old.yaml"), save(widget(**limited, more=STRING), "new.yaml")
    markdown = cli("diff", old, new, "--format", "markdown").stdout
    assert 60_000 < len(markdown.encode()) < 65_536
    assert markdown.startswith("**300 breaking changes, 1 safe")
    rows = sum(token.type == "tr_open" for token in PARSER.parse(markdown)) - 1
    assert f"{301 - rows} more changes are left out" in markdown
    assert "| Safe |" not in markdown and markdown.endswith("```\n\n</details>\n")
