"""The files of the Pulumi module, and what regenerating does to them."""

import json
from pathlib import Path

import pytest
import yaml

import providergen
import pulumi_rpc
import tofu
from providergen.emit import emit
from providergen.findings import InputError
from small_specs import widgets

from .test_vendors import assert_examples_preview

EXAMPLE = Path(__file__).parents[3] / "specs/example/spec.yaml"
AWKWARD = Path(__file__).parents[2] / "support/pulumi_bind/awkward.yaml"
SPEC = widgets(size={"type": "integer"})


def test_the_target_alone_writes_only_its_folder_and_says_what_a_build_needs(cli):
    note = "to build the Pulumi plugin, add --target terraform"
    assert note in cli("generate", EXAMPLE, "--target", "pulumi").stderr
    assert [path.name for path in Path("out").glob("[!.]*")] == ["pulumi"]
    assert cli("generate", EXAMPLE, "--target", "pulumi", "--check").exit_code == 0
    both = cli("generate", EXAMPLE, "--target", "pulumi", "--target", "terraform")
    assert note not in both.stderr


@pytest.mark.parametrize(
    "config",
    [
        {"pulumi": {"schema_only": True}},
        {"terraform": {"packages_only": True, "import_path": "example.com/a/b"}},
    ],
)
def test_without_a_plugin_there_is_only_the_schema(build, config):
    assert list(emit(build(SPEC, config).model, "pulumi")) == ["pulumi/schema.json"]


def test_the_config_adds_to_the_schema_and_cannot_replace_what_is_generated(build):
    added = {"pluginDownloadURL": "github://api.github.com/acme", "language": {"go": {}}}
    files = emit(build(SPEC, {"pulumi": {"package": added}}).model, "pulumi")
    assert json.loads(files["pulumi/schema.json"]).items() >= added.items()
    for key in ("resources", "version"):
        with pytest.raises(InputError, match=f"package cannot set {key}"):
            build(SPEC, {"pulumi": {"package": {key: "1"}}})


def test_go_mod_keeps_a_users_module_and_follows_the_import_path(save, tmp_path):
    def generate(path):
        config = save({"terraform": {"import_path": path}}, "config.yaml")
        providergen.generate(save(SPEC), tmp_path / "out", config)
        return file.read_text()

    file, added = tmp_path / "out/pulumi/go.mod", "require example.com/signing v1.0.0\n"
    file.parent.mkdir(parents=True)
    edited = generate("example.com/old") + added
    file.write_text(edited)
    assert generate("example.com/old") == edited
    moved = generate("example.com/new/v2")
    assert "example.com/old" not in moved and added in moved
    assert "replace example.com/new/v2 => ../terraform\n" in moved
    assert "\texample.com/new/v2 v2.0.0\n" in moved


@pytest.mark.parametrize("text", ["1e3", "0o17", "y", "null", "a: b # c", "${x}", "é\n\x1b", "a "])
def test_text_in_an_example_stays_text(build, text):
    spec = widgets(name={"type": "string", "enum": [text]})
    written = emit(build(spec).model, "pulumi")["pulumi/examples/widget/Pulumi.yaml"]
    properties = yaml.safe_load(written)["resources"]["example"]["properties"]
    assert properties["name"] == text.replace("$", "$$")
    assert text not in ("1e3", "0o17", "y") or f'"{text}"' in written


@pytest.mark.pulumi
def test_awkward_names_build_in_a_tidy_module_of_a_later_major_version(save, tmp_path):
    config = {"provider": {"name": "my-cloud"}, "terraform": {"import_path": "example.com/a/v2"}}
    out = tmp_path / "out"
    binary = pulumi_rpc.generated(AWKWARD, out, save(config, "config.yaml"))
    tofu.go("mod", "tidy", "-diff", cwd=out / "pulumi")
    with pulumi_rpc.running(binary) as plugin:
        assert_examples_preview(plugin, out)


@pytest.mark.pulumi
def test_folders_from_different_specs_give_an_error(save, tmp_path):
    out = tmp_path / "out"
    providergen.generate(save(widgets(size={"type": "integer"}, tint={"type": "string"})), out)
    providergen.generate(save(SPEC), out, targets=["pulumi"])
    with (
        pulumi_rpc.running(pulumi_rpc.build(out)) as plugin,
        pytest.raises(pulumi_rpc.Refused, match="Generate both, and build it again"),
    ):
        plugin.resource("Widget").failures({})
