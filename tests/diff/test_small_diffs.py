"""An addition to the spec changes only its own lines, and `generate --check` sees each change."""

import copy
import difflib
import re

import pytest
import yaml

import providergen
from providergen.emit import TARGETS, emit
from small_specs import STRING, crud, obj, openapi, ref
from spec_pairs import widget


def generated(save, spec, config=None):
    model = providergen.build(save(spec), config and save(config, "config.yaml")).model
    return {path: text for target in TARGETS for path, text in emit(model, target).items()}


def lines(text):
    """gofmt realigns a line's neighbours, and JSON gives the line before it a comma."""
    kept = (line for line in text.splitlines() if '_digest"' not in line)
    return [" ".join(line.split()).rstrip(",") for line in kept]


def edits(before, after):
    """For each file that was there before and differs: its lost lines, and its runs of new ones."""
    assert before.keys() <= after.keys()
    found = {}
    for path in before:
        a, b = lines(before[path]), lines(after[path])
        if a != b:
            steps = difflib.SequenceMatcher(None, a, b, autojunk=False).get_opcodes()
            steps = [step for step in steps if step[0] != "equal"]
            found[path] = (
                [line for _, i, j, _, _ in steps for line in a[i:j]],
                ["\n".join(b[i:j]) for _, _, _, i, j in steps if j > i],
            )
    return found


@pytest.fixture
def example(request):
    return yaml.safe_load((request.config.rootpath / "specs/example/spec.yaml").read_text())


def assert_only_adds(found, word):
    assert {path: lost for path, (lost, _) in found.items() if lost} == {}
    # A diff may pair a new closing bracket with an old one, and so split a run.
    strays = {
        path: [run for run in runs if word not in run.lower() and re.search(r"\w", run)]
        for path, (_, runs) in found.items()
    }
    assert {path: runs for path, runs in strays.items() if runs} == {}


@pytest.mark.parametrize("name", ["aardvark", "zebra_with_the_longest_name_of_them_all"])
def test_a_new_field(save, example, name):
    before = generated(save, example)
    example["components"]["schemas"]["ConnectionRequest"]["properties"][name] = STRING
    found = edits(before, generated(save, example))
    assert {"model.json", "schema.txt", "pulumi/schema.json"} < found.keys()
    assert all("connection" in path for path in found if path.startswith("terraform/"))
    assert_only_adds(found, name.partition("_")[0])


@pytest.mark.parametrize("name", ["aardvark", "zebra"])
def test_a_new_resource(save, example, name):
    before = generated(save, example)
    example["paths"] |= openapi(crud(f"/{name}s", obj("id", "name", location=ref("Location"))))[
        "paths"
    ]
    assert_only_adds(edits(before, generated(save, example)), name)


def test_a_new_description(save, example):
    before = generated(save, example)
    example["components"]["schemas"]["AccessToken"]["properties"]["purpose"][
        "description"
    ] = "Quux."
    found = edits(before, generated(save, example))
    assert "model.json" in found and "schema.txt" not in found
    for lost, runs in found.values():
        assert all("purpose" in line for line in lost)
        assert all("Quux." in run and "\n" not in run for run in runs)


def test_a_schema_that_nothing_uses_and_a_renamed_one(save, example):
    before = generated(save, example)
    example["components"]["schemas"] = {"RouterLocation": obj("a")} | example["components"][
        "schemas"
    ]
    assert edits(before, generated(save, example)) == {}
    renamed = re.sub(r"(?<=[ /])Location\b", "Site", yaml.safe_dump(example))
    assert edits(before, generated(save, renamed)).keys() <= {"model.json"}


def test_a_rival_renames_no_configured_resource_and_no_type(save):
    config = {
        "discover": True,
        "resources": {"widget": {"create": {"path": "/widgets", "method": "POST"}}},
    }
    spec = widget(part=obj("a", size=STRING | {"enum": ["s"]}))
    before, rivalled = generated(save, spec, config), copy.deepcopy(spec)
    for path in ("/shops/{shop}/widgets", "/widgetParts", "/widgetPartSizes"):
        rivalled["paths"] |= openapi(crud(path, obj("id", part=obj("b"))))["paths"]
    found = edits(before, generated(save, rivalled, config))
    assert {path: lost for path, (lost, _) in found.items() if lost} == {}


def snapshot(folder):
    return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in folder.rglob("*") if p.is_file()}


@pytest.mark.parametrize(
    ("spoil", "listed"),
    [
        (lambda folder, save: None, None),
        (lambda folder, save: save("mine", "out/NOTES.md"), None),
        (lambda folder, save: save(widget(size=STRING)), "schema.txt (outdated)"),
        (lambda folder, save: save("edited", "out/terraform/main.go"), "main.go (outdated)"),
        (lambda folder, save: (folder / "out/schema.txt").unlink(), "schema.txt (missing)"),
        (lambda folder, save: (folder / "out").rename(folder / "gone"), "model.json (missing)"),
    ],
)
def test_check_writes_nothing_and_lists_what_is_stale(cli, save, tmp_path, spoil, listed):
    cli("generate", save(widget()))
    spoil(tmp_path, save)
    before = snapshot(tmp_path)
    result = cli("generate", "spec.yaml", "--check")
    assert snapshot(tmp_path) == before
    assert result.exit_code == (1 if listed else 0)
    assert (listed or "out is up to date") in result.stdout
    assert len(result.stdout.splitlines()) <= 12


def test_check_lists_the_files_of_a_resource_that_is_gone(cli, save):
    cli("generate", save(openapi(crud("/widgets", obj("id")) | crud("/gadgets", obj("id")))))
    result = cli("generate", save(openapi(crud("/widgets", obj("id")))), "--check")
    assert result.exit_code == 1 and re.search(r"gadget.*\(left over\)", result.stdout)
