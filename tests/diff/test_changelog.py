"""diff --format changelog and --changelog."""

import pytest
from markdown_it import MarkdownIt

from small_specs import STRING, crud, obj, openapi
from spec_pairs import widget

ADDED = "* resource/demo_widget: Add `size`."
READ = "* data-source/demo_widget: Add `size`."


def test_each_change_is_under_the_heading_that_providers_use(cli, save):
    tiers = STRING | {"enum": ["disk", "tape"]}
    old = widget(tier=tiers, label=STRING)
    new = widget(tier=tiers | {"enum": ["disk"]}, label=STRING | {"deprecated": True}, size=STRING)
    new["paths"] |= openapi(crud("/gadgets", obj("id", "name")))["paths"]
    done = cli("diff", save(old, "old.yaml"), save(new), "--format", "changelog")
    assert done.exit_code == 1
    assert done.stdout.splitlines() == [
        "BREAKING CHANGES:",
        "",
        '* resource/demo_widget: `tier`: It no longer accepts `"tape"`.',
        "",
        "NOTES:",
        "",
        "* data-source/demo_widget: `label`: It is deprecated.",
        "* resource/demo_widget: `label`: It is deprecated.",
        "",
        "FEATURES:",
        "",
        "* **New Data Source:** `demo_gadget`",
        "* **New Resource:** `demo_gadget`",
        "",
        "ENHANCEMENTS:",
        "",
        READ,
        ADDED,
    ]


def test_a_change_on_the_wire_is_one_note(cli, save):
    save(widget())
    cli("generate", "spec.yaml", "-o", "old", "--target", "model")
    config = save({"discover": True, "resources": {"widget": {"lag_seconds": 5}}}, "config.yaml")
    done = cli("diff", "old", "spec.yaml", "-c", config, "--format", "changelog")
    assert done.stdout == (
        "NOTES:\n\n* resource/demo_widget: "
        "The provider behaves differently, and configurations need no change.\n"
    )


def test_text_from_the_spec_stays_text(cli, save):
    old = widget(tier=STRING | {"enum": ["a", "`\n## 9.0.0\n[x](y) <b>"]})
    new = widget(tier=STRING | {"enum": ["a"]})
    done = cli("diff", save(old, "old.yaml"), save(new), "--format", "changelog")
    page = MarkdownIt().render(done.stdout)
    assert "9.0.0" in page and not any(tag in page for tag in ("<h2", "<a ", "<b>"))


NEW = f"ENHANCEMENTS:\n\n{READ}\n{ADDED}\n"
RELEASED = "## 1.0.0 (May 4)\n\nENHANCEMENTS:\n\n* Old.\n"
FIXES = "BUG FIXES:\n\n* Mine,\n  on two lines.\n"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# Changelog\n", f"# Changelog\n\n## Unreleased\n\n{NEW}"),
        (RELEASED, f"## Unreleased\n\n{NEW}\n{RELEASED}"),
        (
            f"## 1.1.0 (Unreleased)\n\nNOTES:\n\n* A note.\n\n{FIXES}\n{RELEASED}",
            f"## 1.1.0 (Unreleased)\n\nNOTES:\n\n* A note.\n\n{NEW}\n{FIXES}\n{RELEASED}",
        ),
        (
            f"## Unreleased\n\nENHANCEMENTS:\n\n{ADDED}\n\n{FIXES}",
            f"## Unreleased\n\nENHANCEMENTS:\n\n{ADDED}\n{READ}\n\n{FIXES}",
        ),
    ],
)
def test_entries_join_the_unreleased_version_once(cli, save, tmp_path, before, after, newline):
    file = tmp_path / "CHANGELOG.md"
    file.write_bytes(before.replace("\n", newline).encode())
    sides = save(widget(), "old.yaml"), save(widget(size=STRING))
    for _ in range(2):
        assert "widget.size" in cli("diff", *sides, "--changelog", file).stdout
        assert file.read_bytes().decode() == after.replace("\n", newline)


def test_the_file_is_created_only_for_a_change(cli, save, tmp_path):
    old, file = save(widget(), "old.yaml"), tmp_path / "CHANGELOG.md"
    assert cli("diff", old, old, "--changelog", file).exit_code == 0 and not file.exists()
    cli("diff", old, save(widget(size=STRING)), "--changelog", file)
    assert file.read_text() == f"## Unreleased\n\n{NEW}"


@pytest.mark.parametrize(("name", "message"), [("old.yaml", "Markdown"), ("latin.md", "UTF-8")])
def test_another_kind_of_file_is_left_alone(cli, save, tmp_path, name, message):
    (tmp_path / "latin.md").write_bytes("é".encode("latin-1"))
    sides = save(widget(), "old.yaml"), save(widget(size=STRING))
    before = (tmp_path / name).read_bytes()
    done = cli("diff", *sides, "--changelog", name)
    assert done.exit_code == 2 and message in done.stderr
    assert (tmp_path / name).read_bytes() == before
