"""`released` keeps the last release's names and decisions."""

import json
import shutil
from copy import deepcopy
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import providergen
from providergen.cli import main
from providergen.model import dumps, walk
from small_specs import STRING, array, attributes, crud, obj, op, openapi, ref, save, warnings

ID = STRING | {"readOnly": True}
FIRST_FORMAT = Path(__file__).parents[1] / "faults/03-example-required.released.json"


def widget(*required, **members):
    return openapi(crud("/widgets", ref("W")), W=obj("id", "a", required=required, **members))


def described(text):
    return STRING | {"description": text}


@pytest.fixture
def after(tmp_path):
    """Releases one spec, and builds the next with that release."""

    def run(old, new, config=None, old_config=None):
        def build(spec, keys):
            path = save(tmp_path / "config.json", keys)
            return providergen.build(save(tmp_path / "spec.json", spec), path)

        save(tmp_path / "last/model.json", dumps(build(old, old_config or config or {}).model))
        return build(new, (config or {}) | {"released": "last/model.json"})

    return run


def overriding(**overrides):
    return {"resources": {"widget": {"schema": {"attributes": {"overrides": overrides}}}}}


@pytest.mark.parametrize(
    "text", ["Required.", "Output only.", "Defaults to 5.", "It cannot be changed."]
)
def test_wording_changes_nothing(after, text):
    result = after(widget(b=STRING), widget(b=described(text)))
    b = attributes(result)["b"]
    assert (b.flag, b.replace, result.held_back) == ("optional", False, 1)


@pytest.mark.parametrize(
    ("old", "new", "flag"),
    [
        (widget(b=STRING), widget("b", b=STRING), "required"),
        (widget(b=STRING), widget(b=ID), "computed"),
        (widget("b", b=STRING), widget(b=STRING), "optional"),
        (widget(b=ID), widget(b=STRING), "optional_computed"),
    ],
)
def test_a_statement_that_is_made_or_withdrawn_prevails(after, old, new, flag):
    assert attributes(after(old, new))["b"].flag == flag


def test_what_the_operations_declare_prevails(after):
    new = widget(b=STRING)
    new["paths"]["/widgets/{id}"]["patch"] = op(obj("a"))
    assert attributes(after(widget(b=STRING), new))["b"].replace


def test_the_config_prevails(after):
    config = overriding(b={"flag": "required", "replace": True, "sensitive": True, "name": "c"})
    c = attributes(after(widget(b=STRING), widget(b=STRING), config, {"discover": True}))["c"]
    assert (c.flag, c.replace, c.sensitive) == ("required", True, True)


def test_the_config_finds_a_field_that_it_renamed_in_the_release(after):
    spec = widget(count=STRING, b=STRING)
    config = overriding(widget_count={"name": "size"}, a={"name": "b"}, b={"name": "c"})
    found = attributes(after(spec, spec, config))
    assert {n: a.wire_name for n, a in found.items()} == {
        "size": "count",
        "b": "a",
        "c": "b",
        "id": "id",
    }


def test_a_new_attribute_is_not_required_on_a_guess(after):
    assert attributes(after(widget(), widget(name=STRING)))["name"].flag == "optional_computed"


def test_a_new_field_takes_no_released_name(after):
    found = attributes(after(widget(fooBar=STRING), widget(fooBar=STRING, foo_bar=STRING)))
    assert (found["foo_bar"].wire_name, found["foo_bar_2"].wire_name) == ("fooBar", "foo_bar")


def test_a_renamed_path_parameter_keeps_its_attribute(after):
    def under(parameter):
        return openapi(crud(f"/sites/{{{parameter}}}/widgets", obj("a", id=ID)))

    assert "site" in attributes(after(under("site"), under("site_name")), "site_widget")


def test_a_new_path_takes_no_released_name(after):
    schema = obj("a", id=ID)
    old = openapi(crud("/accounts/{account}/labels", schema))
    new = openapi(crud("/accounts/{account}/labels", schema) | crud("/labels", schema))
    model = after(old, new).model
    for section in (model.resources, model.data_sources):
        reads = {entry.name: entry.operations["read"].path for entry in section}
        assert (reads["label"], len(reads)) == ("/accounts/{account}/labels/{id}", 2)


def test_a_resource_that_moves_to_a_new_version_keeps_its_name(after):
    schema = obj("a", id=ID)
    result = after(openapi(crud("/v1/widgets", schema)), openapi(crud("/v2/widgets", schema)))
    assert [resource.name for resource in result.model.resources] == ["widget"]


def test_operations_and_states_are_always_todays(tmp_path):
    spec = save(tmp_path / "spec.json", widget())
    today = providergen.build(spec).model
    old = json.loads(dumps(today))
    (resource,) = old["resources"]
    resource["operations"]["delete"]["path"] = "/accounts/{id}"
    resource["states"] = {"attribute": "a", "gone": ["stopped"]}
    action = {"create": {"method": "PATCH", "path": "/widgets/{id}"}}
    old["resources"].append(resource | {"name": "edit", "operations": action})
    save(tmp_path / "model.json", old)
    result = providergen.build(spec, save(tmp_path / "config.yaml", "released: model.json"))
    assert result.model.resources == today.resources
    assert 'has the resource "edit"' in warnings(result)


def test_a_decision_that_cannot_stay_leaves_no_trace(after):
    result = after(widget(b=obj("c") | {"readOnly": True}), widget(b=obj("c", required=["c"])))
    b = attributes(result)["b"]
    assert (b.flag, "released" in {reason.rule for reason in b.reasons}) == ("optional", False)


def test_a_field_with_an_empty_name_is_found_again(after):
    assert "unnamed" in attributes(after(widget(**{"": STRING}), widget(**{"": STRING})))


def test_the_output_folders_own_model_is_a_stable_release(cli, tmp_path):
    save(tmp_path / "spec.json", widget(b=STRING))
    generate = ("generate", "spec.json", "-c", "config.yaml", "--target", "model")
    save(tmp_path / "config.yaml", "{}")
    cli(*generate)
    save(tmp_path / "config.yaml", "released: out/model.json")
    assert cli(*generate, "--check").exit_code == 0
    new = widget(b=described("Required."), name=STRING)
    new["paths"] |= openapi(crud("/anchors", obj("a", id=ID)))["paths"]
    save(tmp_path / "spec.json", new)
    assert "2 decisions held back by the last release" in cli(*generate).output
    assert cli(*generate, "--check").exit_code == 0
    explained = cli("explain", "spec.json", "-c", "config.yaml", "widget.b").output
    assert "In the last release a configuration may omit it" in explained
    assert "config.yaml:1 (released, " in explained and "overruled: Its description" in explained
    assert cli("explain", "spec.json", "-c", "config.yaml", "--guesses", "--write").exit_code == 0


@pytest.mark.parametrize(
    ("content", "message"), [(None, "config.yaml:1: there is no file"), ("{}", "not a model.json")]
)
def test_an_unusable_release_is_an_error(cli, tmp_path, content, message):
    save(tmp_path / "config.yaml", "released: last.json")
    if content:
        save(tmp_path / "last.json", content)
    result = cli("generate", save(tmp_path / "spec.json", widget()), "-c", "config.yaml")
    assert (result.exit_code, message in result.output.replace("error: ", "")) == (2, True)


def test_a_model_from_the_first_release_holds_its_guesses(tmp_path):
    shutil.copy(FIRST_FORMAT, tmp_path / "model.json")
    config = save(tmp_path / "config.yaml", "released: model.json")
    result = providergen.build(FIRST_FORMAT.with_name("03-example-required.yaml"), config)
    colour = attributes(result)["colour"]
    assert (colour.flag, colour.certainty, result.held_back) == ("required", "guessed", 1)


def claims(attribute):
    """What its flags say, in the words of its reasons."""
    flag = attribute.flag
    return {
        "user_sets" if flag.is_settable else "server_sets",
        "required" if flag == "required" else "optional",
        "replaces" if attribute.replace else "updates",
        "secret" if attribute.sensitive else "plain",
        *(["server_fills"] if flag.is_computed else []),
    }


def stated(attribute):
    return {r.claim for r in attribute.reasons if r.strength in ("stated", "structure")}


def test_fabric_keeps_its_names_and_changes_nothing_on_a_guess(shared, tmp_path):
    def spec(folder):
        folder = shared / "corpus" / folder
        return folder / json.loads((folder / "source.json").read_text())["entry"]

    old = providergen.build(spec("equinix-fabric-4.13"), name="equinix").model
    save(tmp_path / "model.json", dumps(old))
    config = save(tmp_path / "config.yaml", "released: model.json")
    new = providergen.build(spec("more/equinix-fabric-4.30"), config, "equinix")
    today = {resource.name: resource for resource in new.model.resources}
    guessed = []
    for was in old.resources:
        assert today[was.name].operations["create"].path == was.operations["create"].path
        now = dict(walk(today[was.name].attributes))
        for path, before in walk(was.attributes):
            later = now.get(path, before)
            gained = claims(later) - claims(before) - stated(later)
            # The spec may also have stopped requiring it, or stopped taking it at all.
            gained -= {"optional"} if "required" in stated(before) - stated(later) else set()
            is_output = before.flag.is_settable and "server_sets" in stated(later)
            guessed += [(was.name, path, claim) for claim in gained if not is_output]
    assert guessed == []
    assert "the last release has" not in warnings(new)
    assert new.held_back > 0
    save(tmp_path / "model.json", dumps(new.model))
    assert providergen.build(spec("more/equinix-fabric-4.30"), config, "equinix").model == new.model


NAMES = ["name", "status", "size", "project_id", "token", "state", "created_at", "owner"]
TEXTS = ["Required.", "Output only.", "Set by the server.", "Defaults to 1.", "Immutable."]
NESTED = {"network": ref("Network"), "account": ref("Account"), "parts": array(ref("Account"))}
UNRELATED = [
    {"GET /blank": op(gives=ref("New"))},
    {"GET /widgets": op(gives=array(ref("Widget")))},
    {"GET /summary": op(gives=ref("Account"))},
    crud("/networks", ref("Network")),
    crud("/accounts", ref("Account")),
    crud("/widgets", obj("id", "b")),
    crud("/teams/{team}/widgets", ref("New")),
]


@st.composite
def specs(draw):
    members = dict.fromkeys(draw(st.sets(st.sampled_from(NAMES), min_size=2)), STRING) | NESTED
    members = {name: dict(members[name]) for name in sorted(members)}
    required = sorted(draw(st.sets(st.sampled_from(sorted(members)), max_size=2)))
    own_id = draw(st.sampled_from([STRING, ID]))
    sent = ref(draw(st.sampled_from(["New", "Widget"])))
    home = "/accounts/{account}/widgets"
    operations = crud(home, ref("Widget")) | {f"POST {home}": op(sent, ref("Widget"), "201")}
    operations[f"GET {home}"] = op(gives=array(ref("Widget")))
    if draw(st.booleans()):
        operations |= crud("/v1/networks", ref("Network"))
    return openapi(
        operations,
        New=obj(required=required, **members),
        Widget=obj(id=own_id, required=required, **members),
        Network=obj("cidr", id=own_id, zone=obj("code"), required=["cidr"]),
        Account=obj("id", "account_number", "name", limits=obj("most")),
    )


@st.composite
def with_hints(draw, spec):
    """The same API, with more examples, descriptions and other paths."""
    spec = json.loads(json.dumps(spec))
    schemas = spec["components"]["schemas"]
    for schema in schemas.values():
        for member in schema["properties"].values():
            if "$ref" not in member and draw(st.booleans()):
                member["description"] = draw(st.sampled_from(TEXTS))
    inner = st.dictionaries(st.sampled_from(["id", "cidr", "account_number", "name"]), st.just("x"))
    values = dict.fromkeys(("network", "account"), inner) | {n: st.just("x") for n in NAMES}
    example = st.fixed_dictionaries({}, optional=values)
    create = spec["paths"]["/accounts/{account}/widgets"]["post"]
    sent = [draw(example)] * draw(st.sampled_from([0, 1, 4, 12]))
    listed = {f"e{number}": {"value": deepcopy(value)} for number, value in enumerate(sent)}
    create["requestBody"]["content"]["application/json"]["examples"] = listed
    create["responses"]["201"]["content"]["application/json"]["example"] = draw(example)
    for operations in draw(st.lists(st.sampled_from(UNRELATED), max_size=3)):
        spec["paths"] |= deepcopy(openapi(operations)["paths"])
    return spec


@settings(max_examples=25, deadline=None, derandomize=True, database=None)
@given(st.data())
def test_an_example_a_description_or_another_path_breaks_nothing(tmp_path_factory, data):
    folder, old = tmp_path_factory.mktemp("release"), data.draw(specs())
    new = save(folder / "new.json", data.draw(with_hints(old)))
    released = providergen.build(save(folder / "old.json", old)).model
    config = save(folder / "config.yaml", "released: old/model.json")
    save(folder / "old/model.json", dumps(released))
    text = dumps(providergen.build(new, config).model)
    save(folder / "new/model.json", text)
    result = CliRunner().invoke(main, ["diff", str(folder / "old"), str(folder / "new")])
    assert result.exit_code == 0, result.output
    save(folder / "old/model.json", text)
    assert dumps(providergen.build(new, config).model) == text
