"""What must hold for any spec. Examples are seeded, so every run tries the same ones."""

import copy
import json
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

import tofu
from providergen import InputError
from providergen.emit import TARGETS, emit
from providergen.writer import write
from small_specs import STRING, array, built, crud, obj, op, openapi, ref, widgets

AWKWARD = [
    *("id", "ID", "urn", "pulumi", "count", "provider", "type", "func", "input", "args", "items"),
    *("foo_1", "foo1", "Foo1", "foo-1", "_links", "links", "", "*", "1", "a.b", "get_a", "a", "A"),
    *(
        "名前",
        "é",
        "test",
        "linux",
        "..",
        "../x",
        'a"b',
        "a`b",
        "a\nb",
        "*/",
        "${x}",
        "{{%",
        "\ud800",
    ),
]
NAMES = st.sampled_from(AWKWARD) | st.text(max_size=5)
COMPONENTS = ["A", "B", "C"]
VALUES = st.one_of(
    st.none(), st.booleans(), st.integers(), st.floats(), NAMES, st.just([]), st.just({})
)
KEYWORDS = st.one_of(
    st.dictionaries(
        st.sampled_from(["readOnly", "writeOnly", "nullable", "deprecated", "uniqueItems"]),
        st.booleans(),
        max_size=2,
    ),
    st.dictionaries(
        st.sampled_from(["default", "minimum", "maximum", "maxLength", "pattern", "description"]),
        VALUES,
        max_size=2,
    ),
    st.fixed_dictionaries({"enum": st.lists(VALUES, max_size=3)}),
    st.just({"x-ms-client-flatten": True}),
)
LEAVES = st.sampled_from(
    [{"type": kind} for kind in ("string", "integer", "number", "boolean", "object")]
    + [{}, *map(ref, COMPONENTS)]
)


def with_keywords(schemas):
    return st.builds(dict.__or__, schemas, KEYWORDS)


def objects(members):
    def of(properties, required):
        return {"type": "object", "properties": properties, "required": list(properties)[:required]}

    return st.builds(of, st.dictionaries(NAMES, members, min_size=1, max_size=5), st.integers(0, 2))


def containers(inner):
    composed = st.dictionaries(
        st.sampled_from(["allOf", "oneOf", "anyOf"]), st.lists(inner, max_size=3), max_size=1
    )
    maps = st.fixed_dictionaries({"additionalProperties": inner})
    return with_keywords(objects(inner) | inner.map(array) | maps | composed)


SCHEMAS = st.recursive(with_keywords(LEAVES), containers, max_leaves=6)


@st.composite
def specs(draw):
    operations = {}
    for noun in draw(st.lists(NAMES, min_size=1, max_size=3)):
        parent, parameter = draw(st.sampled_from(["", "/as/{id}", "/bs/{name}"])), draw(NAMES)
        body, reply = (ref(draw(st.sampled_from(COMPONENTS))) for _ in range(2))
        collection = f"{parent}/{noun}s"
        operations |= crud(collection, reply, parameter)
        operations |= {
            f"POST {collection}": op(body, reply),
            f"GET {collection}": op(gives=array(reply)),
        }
    operations |= crud("/plain/widgets", obj("id", part=ref("A")))
    return openapi(operations, **{name: draw(objects(SCHEMAS)) for name in COMPONENTS})


def seeded(examples, **more):
    quiet = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
    return settings(max_examples=examples, derandomize=True, **quiet, **more)


def model_of(spec):
    with tempfile.TemporaryDirectory() as folder:
        return built(Path(folder), spec).model


def files_of(model):
    return {path: text for target in TARGETS for path, text in emit(model, target).items()}


def assert_distinct(names):
    """Go and Pulumi's SDKs change case and drop underscores."""
    folded = [name.replace("_", "").lower() for name in names]
    assert len(set(folded)) == len(folded), names


def assert_legal(attributes, reserved=(), reserved_in_pulumi=()):
    in_pulumi = [attribute.pulumi_name for attribute in attributes if attribute.pulumi_name]
    assert_distinct([attribute.name for attribute in attributes])
    assert_distinct(in_pulumi)
    for name in in_pulumi:
        assert re.fullmatch("[a-z][A-Za-z0-9]*", name)
        assert name not in ("pulumi", *reserved_in_pulumi)
    for attribute in attributes:
        assert re.fullmatch("[a-z][a-z0-9_]*", attribute.name)
        assert attribute.name not in reserved
        assert_legal(attribute.attributes)


@seeded(60)
@given(specs())
def test_names_are_legal_and_unique_in_both_targets(spec):
    model = model_of(spec)
    reserved = ("connection", "count", "depends_on", "for_each", "lifecycle", "provider")
    for group, in_pulumi in ((model.resources, ("id", "urn")), (model.data_sources, ())):
        assert_distinct([resource.name for resource in group])
        for resource in group:
            assert re.fullmatch("[a-z][a-z0-9_]*", resource.name)
            assert_legal(resource.attributes, reserved, in_pulumi)
    files = files_of(model)
    assert_distinct([path.replace("_", "-") for path in files])
    for path, text in files.items():
        assert re.fullmatch(r"(\w[\w-]*/)*\w[\w.-]*", path, re.ASCII)
        text.encode()
    schema = json.loads(files["pulumi/schema.json"])
    assert len(schema["resources"]) == len(model.resources)
    tokens = [
        t.lower() for kind in ("resources", "functions", "types") for t in schema.get(kind, ())
    ]
    assert len(set(tokens)) == len(tokens)
    assert all(re.fullmatch("demo:index:[a-z][a-z0-9_]*", token) for token in tokens)


def shuffled(value, random):
    if isinstance(value, dict):
        return {key: shuffled(value[key], random) for key in random.sample(list(value), len(value))}
    return [shuffled(item, random) for item in value] if isinstance(value, list) else value


@seeded(30)
@given(specs(), st.randoms(use_true_random=True))
def test_the_order_of_keys_changes_nothing(spec, random):
    assert files_of(model_of(shuffled(spec, random))) == files_of(model_of(spec))


def places(value):
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def full_spec():
    spec = widgets(
        part={
            "oneOf": [ref("A"), obj("b")],
            "discriminator": {"propertyName": "a", "mapping": {"a": "A"}},
        },
        tags=array(STRING | {"enum": ["a"], "default": "a", "maxLength": 3, "pattern": "a"}),
        schemas={"A": {"allOf": [obj("a", required=["a"])], "example": {"a": "a"}}},
    )
    post = spec["paths"]["/widgets"]["post"]
    post["parameters"] = [{"name": "zone", "in": "query", "required": True, "schema": STRING}]
    post["requestBody"]["content"]["application/json"]["examples"] = {"a": {"value": {"name": "a"}}}
    post["responses"]["201"] |= {
        "headers": {"Location": {}},
        "links": {
            "a": {
                "operationRef": "#/paths/~1widgets~1{id}/get",
                "parameters": {"id": "$response.body#/id"},
            }
        },
    }
    spec["components"]["securitySchemes"] = {"key": {"type": "apiKey", "in": "header", "name": "K"}}
    spec["servers"] = [{"url": "https://{a}.test", "variables": {"a": {"default": "a"}}}]
    return json.loads(json.dumps(spec))


@seeded(150)
@given(st.data())
def test_any_value_in_any_place_gives_output_or_a_message(data):
    spec = full_spec()
    odd = VALUES | st.sampled_from([[{}], [[]], {"a": []}, ref("Gone"), {"$ref": "#"}, {"$ref": 1}])
    for holder, key in data.draw(
        st.lists(st.sampled_from(list(places(spec))), min_size=1, max_size=3)
    ):
        holder[key] = copy.deepcopy(data.draw(odd))
    try:
        model = model_of(spec)
    except InputError as error:
        assert error.findings[0].file
    else:
        assert all(text.encode() for text in files_of(model).values())


def assert_compiles(model, folder):
    write(folder / "out", {target: emit(model, target) for target in TARGETS})
    tofu.assert_clean(folder / "out" / "terraform")
    stored = json.loads((folder / "out" / "model.json").read_bytes())
    tofu.assert_same_flags(tofu.build(folder / "out").schema(), stored)


@pytest.mark.targets
def test_a_sample_of_generated_specs_compiles_and_loads(tmp_path):
    """As one spec, since linking a provider takes far longer than compiling a resource."""
    merged = openapi({})

    @seeded(15, phases=[Phase.generate])
    @given(specs())
    def gather(spec):
        part = f"part{len(merged['components']['schemas'])}"
        spec = json.loads(
            json.dumps(spec).replace("#/components/schemas/", f"#/components/schemas/{part}")
        )
        merged["paths"] |= {f"/{part}{path}": item for path, item in spec["paths"].items()}
        schemas = spec["components"]["schemas"].items()
        merged["components"]["schemas"] |= {part + name: schema for name, schema in schemas}

    gather()
    model = model_of(merged)
    assert len(model.resources) > 15
    assert_compiles(model, tmp_path)


@pytest.mark.targets
def test_a_spec_full_of_awkward_text_compiles_and_loads(tmp_path):
    text = " ".join(AWKWARD) + " \\ \r \0 \ufeff \u2028 //go:generate x"
    field = STRING | {"description": text, "enum": [text, *AWKWARD], "default": text}
    schema = {"description": text, "properties": dict.fromkeys(AWKWARD, field)}
    operations = {}
    for noun in ('"`*', "名前", "..", "a\nb", "a_test", "a_linux", "provider"):
        operations |= crud(f"/{noun}s", obj(nested=schema) | {"allOf": [schema]}, 'x"`\n')
    spec = openapi(operations) | {"info": {"title": text}, "servers": [{"url": text}]}
    model = model_of(spec)
    assert len(model.resources) == 7
    assert_compiles(model, tmp_path)
