"""Hands the schema to Pulumi's own library, and the SDK that it generates to Python."""

import json
import sys
from pathlib import Path

import pytest

import providergen
import pulumi_cli
import tofu
from corpus import FABRIC, SPECS
from providergen.emit import emit
from providergen.model import walk
from providergen.writer import write

ROOT = Path(__file__).parents[3]
BINDER = ROOT / "tests/support/pulumi_bind"
EXAMPLE = ROOT / "specs/example/spec.yaml"
AWKWARD = BINDER / "awkward.yaml"
CASES = sorted(ROOT.glob("specs/cases/*/spec.*"))


def python(*arguments, cwd):
    return tofu.run(sys.executable, *arguments, cwd=cwd).stdout


def build(spec):
    config = spec.with_name("config.yaml")
    own = config.exists() and spec.is_relative_to(ROOT)
    return providergen.build(spec, config=config if own else None, name="my-cloud").model


@pytest.fixture(scope="session")
def binder(tmp_path_factory):
    return pulumi_cli.binder(tmp_path_factory.getbasetemp())


@pytest.fixture
def bind(binder, tmp_path):
    """Gives the schema as Pulumi understood it, having checked that nothing was lost on the way."""

    def bind(model, *sdk):
        text = emit(model, "pulumi")["pulumi/schema.json"]
        (tmp_path / "schema.json").write_text(text, encoding="utf-8")
        bound = json.loads(tofu.run(binder, "schema.json", *sdk, cwd=tmp_path).stdout)
        assert list(lost(json.loads(text), bound)) == []
        assert len(bound["resources"]) == len(model.resources) > 0
        return bound

    return bind


def lost(written, bound, path=""):
    """Pulumi ignores a misspelt key in silence. It also sorts lists and omits empty values."""
    if isinstance(written, dict):
        for key, value in written.items():
            yield from lost(value, (bound or {}).get(key), f"{path}/{key}")
    elif isinstance(written, list):
        if any(item not in (bound or []) for item in written):
            yield path
    elif written != bound:
        yield path


@pytest.fixture
def with_sdk(bind, tmp_path):
    """Runs Python code beside a model's SDK, which it knows as `sdk`."""

    def with_sdk(model, code):
        folder = tmp_path / "sdk"
        bind(model, folder)
        python("-m", "compileall", "-q", ".", cwd=folder)
        # The SDK asks for its own installed version as it loads.
        metadata = folder / "pulumi_my_cloud-0.0.0.dist-info/METADATA"
        metadata.parent.mkdir()
        metadata.write_text("Name: pulumi_my_cloud\nVersion: 0.0.0\n")
        return python("-c", f"import pulumi_my_cloud as sdk\n{code}", cwd=folder)

    return with_sdk


def check_sdk(with_sdk, model):
    """A name that hid another would lower these counts."""
    code = """
import pulumi
found = vars(sdk).items()
print(sum(isinstance(v, type) and issubclass(v, pulumi.CustomResource) for _, v in found))
print(sum(name.startswith("get_") and callable(v) for name, v in found))
"""
    resources, functions = map(int, with_sdk(model, code).split())
    assert resources == len(model.resources) + 1, "each resource, and the provider"
    plain = [source for source in model.data_sources if not has_secret(source)]
    assert functions == len(model.data_sources) + len(plain), "a plain form cannot give a secret"


def has_secret(source):
    return any(a.sensitive or a.echo.unread_keys for _, a in walk(source.attributes))


@pytest.mark.targets
@pytest.mark.parametrize("spec", [EXAMPLE, AWKWARD], ids=lambda spec: spec.parent.name)
def test_pulumi_accepts_the_schema(bind, spec):
    bind(build(spec))


@pytest.mark.slow
@pytest.mark.parametrize("spec", [EXAMPLE, AWKWARD, *CASES], ids=lambda spec: spec.parent.name)
def test_the_sdk_imports(with_sdk, spec):
    check_sdk(with_sdk, build(spec))


@pytest.mark.slow
def test_fabrics_sdk_imports(with_sdk, shared):
    check_sdk(with_sdk, build(shared / FABRIC))


@pytest.mark.corpus
@pytest.mark.parametrize("name", SPECS)
def test_every_vendors_schema_binds(bind, shared, name):
    model = build(shared / SPECS[name])
    assert len(bind(model).get("functions", {})) == len(model.data_sources)


@pytest.mark.slow
def test_a_program_can_use_awkward_names(with_sdk):
    code = """
import pulumi

class Echo(pulumi.runtime.Mocks):
    def new_resource(self, request):
        return "1", request.inputs

    def call(self, request):
        return {"name": request.args["opts_"], "list_": ["b"]}

pulumi.runtime.set_mocks(Echo())

@pulumi.runtime.test
def program():
    part = sdk.Thing_PartArgs(thing_pulumi="p", result={"value": "v"})
    thing = sdk.Provider_("x", name="n", opts_="o", password="s", part=part)
    secret = pulumi.Output.from_input(thing.password.is_secret())
    shown = pulumi.Output.all(thing.part.result.value, thing.mode, secret)
    return shown.apply(lambda values: print(*values))

@pulumi.runtime.test
def lookup():
    found = sdk.get_provider_output(key="k", opts_="a")
    return pulumi.Output.all(found.name, found.list_).apply(lambda values: print(*values))

program()
lookup()
"""
    assert with_sdk(build(AWKWARD), code).splitlines() == ["v a True", "a ['b']"]


@pytest.mark.targets
def test_the_binder_refuses_a_bad_schema(binder, tmp_path):
    resource = {"properties": {"a": {"$ref": "#/types/demo:index:Missing"}}}
    schema = {"name": "demo", "resources": {"demo:index:A": resource}}
    (tmp_path / "schema.json").write_text(json.dumps(schema))
    refused = tofu.run(binder, "schema.json", cwd=tmp_path, check=False)
    assert refused.returncode == 1
    assert "demo:index:Missing" in refused.stderr


def load_in_opentofu(model, folder):
    write(folder, {target: emit(model, target) for target in ("model", "terraform")})
    return tofu.build(folder).schema()


def terraform_flags(block, prefix=""):
    for name, found in block.get("attributes", {}).items():
        flag = "_".join(word for word in ("required", "optional", "computed") if found.get(word))
        # Pulumi's schema cannot say that the server fills in an input.
        flag = flag.replace("optional_computed", "optional")
        yield prefix + name, (flag, found.get("sensitive", False))
        yield from terraform_flags(found.get("nested_type", {}), f"{prefix}{name}.")


def pulumi_flags(package, attributes, inputs, outputs, prefix=""):
    """The model supplies only the names."""

    def members(found):
        while inner := found.get("items") or found.get("additionalProperties"):
            found = inner
        _, is_object, token = found.get("$ref", "").partition("#/types/")
        return package["types"][token] if is_object else {}

    for attribute in attributes:
        if (name := attribute.pulumi_name) is None:
            continue
        given, returned = inputs.get("properties", {}).get(name), outputs["properties"][name]
        flag = "optional" if given else "computed"
        if name in inputs.get("required", ()):
            flag = "required"
        (secret,) = {side.get("secret", False) for side in (given, returned) if side}
        path = prefix + attribute.name
        yield path, (flag, secret)
        inner = members(given or {}), members(returned)
        yield from pulumi_flags(package, attribute.attributes, *inner, f"{path}.")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["example", "fabric"])
def test_terraform_and_pulumi_agree_on_every_flag(bind, request, tmp_path, source):
    model = build(EXAMPLE if source == "example" else request.getfixturevalue("shared") / FABRIC)
    package, provider = bind(model), load_in_opentofu(model, tmp_path)
    declared = {
        token.rpartition(":")[2].lower().rstrip("_"): found
        for token, found in (package["resources"] | package["functions"]).items()
    }
    seen = set()
    for kind, verb, owners in [
        ("resource_schemas", "", model.resources),
        ("data_source_schemas", "get", model.data_sources),
    ]:
        schemas = {name.partition("_")[2]: found for name, found in provider[kind].items()}
        for owner in owners:
            found = declared[verb + owner.name.replace("_", "")]
            inputs = found.get("inputs") or {
                "properties": found.get("inputProperties", {}),
                "required": found.get("requiredInputs", ()),
            }
            outputs = found.get("outputs", found)
            in_pulumi = dict(pulumi_flags(package, owner.attributes, inputs, outputs))
            in_terraform = dict(terraform_flags(schemas[owner.name]["block"]))
            if any(a.pulumi_name is None for _, a in walk(owner.attributes)):
                assert in_terraform.pop("id")[0] == "computed"
            assert in_pulumi == in_terraform, owner.name
            seen |= {flag for flag, _ in in_pulumi.values()}
    assert seen == {"required", "optional", "computed"}
