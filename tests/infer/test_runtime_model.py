"""What the model tells the runtime, and what the config may say about a running API."""

import json

import pytest

import providergen
from providergen.findings import InputError
from providergen.model import Argument, Constraint, States, Tolerance, dumps, load, walk
from small_specs import array, obj, widgets

TEXT = {"type": "string"}
RULES = {"type": "array", "items": {"type": "object", "properties": {"a": TEXT, "b": TEXT}}}
FIELDS = {"name": TEXT, "kind": {"type": "string", "enum": ["big", "small"]}, "rules": RULES}


def spec(state=None, update=FIELDS):
    def body(fields):
        return {
            "content": {"application/json": {"schema": {"type": "object", "properties": fields}}}
        }

    shown = {"id": TEXT, "state": TEXT | ({"enum": state} if state else {})}
    answer = {"responses": {"200": body(FIELDS | shown)}}
    item = {
        "parameters": [{"name": "id", "in": "path", "required": True, "schema": TEXT}],
        "get": answer,
        "patch": {"requestBody": body(update), **answer},
    }
    paths = {"/things": {"post": {"requestBody": body(FIELDS), **answer}}, "/things/{id}": item}
    return {"openapi": "3.0.3", "info": {"title": "Demo"}, "paths": paths}


def config(overrides=None, **keys):
    entry = {"create": {"path": "/things", "method": "POST"}, **keys}
    return {"resources": {"thing": entry | {"schema": {"attributes": {"overrides": overrides}}}}}


def attributes(built):
    return dict(walk(built.model.resources[0].attributes))


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("CREATING READY FAILED DELETED", ("CREATING", "READY", "FAILED", "DELETED")),
        ("pending ready error", ("pending", "ready", "error", "")),
        ("pending provisioning active failed", ("provisioning", "active", "failed", "")),
        ("pending active", None),
        ("pending active failed rejected", None),
        ("open closed deleted", ("", "", "", "deleted")),
    ],
)
def test_a_state_field_is_used_where_its_values_are_plain(build, values, expected):
    states = build(spec(values.split())).model.resources[0].states
    assert states == (expected and States("state", *(tuple(v.split()) for v in expected)))


def test_the_config_states_the_values_or_turns_waiting_off(build):
    def states(**values):
        built = build(spec(["creating", "ready"]), config(state={"attribute": "state", **values}))
        return built.model.resources[0].states

    assert states(ready=["up"]) == States("state", ready=("up",))
    assert states() is None


def test_the_configs_words_reach_model_json(build, save):
    overrides = {
        "name": {"normalize": {"case": True, "strip": "^#"}},
        "rules": {"unordered": True},
        "kind": {"read_back": False},
        "state": {"changes_on_update": False},
    }
    constraints = [{"required": ["rules.a"], "when": {"rules.b": ["x"]}}]
    built = build(spec(), config(overrides, whole_body=True, constraints=constraints))
    found, thing = attributes(built), built.model.resources[0]
    assert found["name"].echo == Tolerance(any_case=True, strip="^#")
    assert found["rules"].echo.unordered and found["state"].stable
    assert found["kind"].carried_by == ("create", "update")
    assert thing.operations["update"].whole_body
    assert thing.constraints == (Constraint("required", ("a",), "rules", {"b": ("x",)}),)
    assert load(save(dumps(built.model), "model.json")) == built.model


def test_what_the_config_makes_an_input_or_updatable_is_sent(build):
    overrides = {"state": {"flag": "optional"}, "kind": {"replace": False}}
    found = attributes(build(spec(update={"name": TEXT}), config(overrides)))
    assert found["kind"].carried_by == ("create", "update", "read")
    assert "create" in found["state"].carried_by
    assert found["rules"].carried_by == ("create", "read")


def test_a_recording_says_what_is_normalised_and_what_never_comes_back(build, save):
    seen = {"/name": ["normalised"], "/rules": ["normalised"], "/kind": ["never_returned"]}
    save({"format": 1, "resources": {"POST /things": seen}}, "seen.yaml")
    found = attributes(build(spec(), {"observations": "seen.yaml"}))
    assert found["name"].echo == Tolerance(any_case=True, any_whitespace=True)
    assert found["rules"].echo == Tolerance(unordered=True)
    assert "read" not in found["kind"].carried_by


@pytest.mark.parametrize(
    ("written", "message"),
    [
        (config(constraints=[{"conflicts": ["name", "knd"]}]), 'Did you mean "kind"?'),
        (config(constraints=[{"conflicts": ["name", "state"]}]), "state is computed"),
        (config(constraints=[{"conflicts": ["name", "rules.a"]}]), "in each element of rules"),
        (config(constraints=[{"required": ["name"]}]), '"required" needs "when"'),
        (config(constraints=[{"when": {"kind": ["big"]}}]), "exactly one of the keys"),
        (config(constraints=[{"allowed": ["name"], "when": {"kind": ["bg"]}}]), 'never "bg"'),
        (config(constraints=[{"conflict": ["name", "kind"]}]), 'Did you mean "conflicts"?'),
        (
            config(state={"attribute": "rules", "ready": ["a"]}),
            "must be one string, number or boolean",
        ),
        (config(state={"attribute": "state", "ready": ["a"], "gone": ["A"]}), "listed twice"),
        (config({"name": {"unordered": True}}), "unordered is for a list"),
        (config({"name": {"normalize": {"strip": "(?=a)"}}}), "Go cannot run"),
        (config({"rules.a": {"write_only": True}}), "inside a collection"),
        (config({"name": {"former_names": ["title"]}}), "needs the resource's schema_version"),
        ({"provider": {"auth": [{"kind": "api_key"}]}}, 'needs the key "parameter"'),
        ({"provider": {"auth": [{"kind": "basic", "prefx": "a"}]}}, 'Did you mean "prefix"?'),
    ],
)
def test_a_mistake_is_named_with_its_line(build, written, message):
    with pytest.raises(InputError) as raised:
        build(spec(), written)
    (finding,) = raised.value.findings
    assert message in finding.message
    assert finding.file.endswith("config.yaml") and finding.line


def test_an_identifier_that_nothing_supplies_is_a_warning(build):
    text = json.dumps(spec()).replace('"id"', '"serial"').replace("{id}", "{code}")
    text = text.replace('"name": "serial"', '"name": "code"').replace('"name": {', '"text": {')
    assert [warning.rule for warning in build(text).warnings] == ["unidentified"]
    aliased = {"resources": {"thing": {"schema": {"attributes": {"aliases": {"code": "serial"}}}}}}
    assert build(text, aliased).warnings == ()


def test_a_deletes_required_body_comes_from_attributes_or_is_a_warning(build):
    written = spec()
    schema = {"required": ["name", "why"], "properties": {"name": TEXT, "why": TEXT}}
    body = {"content": {"application/json": {"schema": schema}}}
    written["paths"]["/things/{id}"]["delete"] = {"requestBody": body, "responses": {"204": {}}}
    built = build(written)
    assert built.model.resources[0].operations["delete"].arguments[1:] == (
        Argument("name", "body", "name"),
    )
    assert ['requires "why"' in warning.message for warning in built.warnings] == [True]


def test_a_path_parameter_that_only_responses_repeat_is_in_no_body(build):
    written = spec()
    create = written["paths"].pop("/things")["post"]
    written["paths"]["/things/{id}"]["put"] = create
    built = build(written, config(create={"path": "/things/{id}", "method": "PUT"}))
    assert attributes(built)["id"].carried_by == ("read",)


class TestGoMod:
    OWN = "\nrequire example.com/mine v1.2.3\n\nreplace (\n\ta.example/b v1.0.0 => ../b\n)\n"

    @pytest.fixture
    def generate(self, save, tmp_path):
        def run(settings=None, **options):
            written = save(settings or {"discover": True}, "config.yaml")
            return providergen.generate(save(spec()), tmp_path / "out", written, **options).changes

        run()
        self.mod, self.sum = (tmp_path / f"out/terraform/go.{end}" for end in ("mod", "sum"))
        return run

    @pytest.mark.parametrize("newline", ["\n", "\r\n"])
    def test_what_the_user_adds_or_upgrades_is_not_stale(self, generate, newline):
        text = self.mod.read_text().replace("cleanhttp v0.5.2", "cleanhttp v0.10.0")
        self.mod.write_text(text + self.OWN, newline=newline)
        self.sum.write_text("example.com/mine v1.2.3 h1:x\n")
        assert generate(check=True).changed == ()

    def test_what_the_runtime_needs_is_restored_beside_it(self, generate):
        ours = self.mod.read_text()
        older = ours.replace("framework v1.19.0", "framework v1.9.0").replace(
            "go 1.25.0", "go 1.21"
        )
        link = next(line for line in ours.splitlines(keepends=True) if "/oauth2 " in line)
        self.mod.write_text(older.replace(link, "") + self.OWN)
        self.sum.write_text("example.com/mine v1.2.3 h1:x\n")
        generate({"terraform": {"import_path": "example.com/moved"}})
        body = ours.replace(link, "").partition("\n")[2]
        assert (
            self.mod.read_text()
            == f"module example.com/moved\n{body}{self.OWN}\nrequire (\n{link})\n"
        )
        assert "example.com/mine" in self.sum.read_text() and "/oauth2 " in self.sum.read_text()

    def test_a_file_with_nothing_of_the_users_is_written_afresh(self, generate):
        ours = self.mod.read_text()
        self.mod.write_text("module example.com/old\n\ngo 1.21\n")
        generate()
        assert self.mod.read_text() == ours


def test_the_plain_members_of_what_never_comes_back_are_inputs(build, save):
    owner = obj("login", id=TEXT)
    given = widgets(members=array(obj("role", id=TEXT, owner=owner)))
    save({"format": 1, "resources": {"POST /widgets": {"/members": ["never_returned"]}}}, "s.yaml")
    (widget,) = build(given, {"observations": "s.yaml", "discover": True}).model.resources
    found = dict(walk(widget.attributes))
    reasons = {path: [r.rule for r in found[path].reasons] for path in found}
    assert found["members.role"].flag == "optional"
    assert "seen_unreturned" in reasons["members.role"]
    assert "seen_unreturned" not in reasons["members.owner"]
