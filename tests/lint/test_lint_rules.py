"""Each rule on a small spec where it fires, and on the nearest one where it must not."""

import re
from pathlib import Path

import pytest
from departure_cases import DEPARTURES

import providergen
from providergen.lint import RULES, lint
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref, widgets

ID = STRING | {"readOnly": True}
PATCH = "application/json-patch+json"


def apart(request, response, **schemas):
    """A resource whose requests and responses have schemas of their own."""
    operations = {
        "POST /widgets": op(ref("NewWidget"), ref("Widget"), "201"),
        "GET /widgets/{id}": op(gives=ref("Widget")),
        "DELETE /widgets/{id}": op(status="204"),
    }
    response["properties"]["id"] = STRING
    return openapi(operations, NewWidget=request, Widget=response, **schemas)


def without(spec, method):
    del spec["paths"]["/widgets/{id}"][method]
    return spec


def with_operation(spec, path, method, operation):
    spec["paths"].setdefault(path, {})[method] = operation
    return spec


def showing(spec, *values, path="/widgets"):
    media = spec["paths"][path]["post"]["requestBody"]["content"]["application/json"]
    media["examples"] = {f"e{number}": {"value": value} for number, value in enumerate(values)}
    return spec


def patched(path):
    patch = op(array(obj("op", path=path, value={})), ref("Widget"), media=PATCH)
    return with_operation(widgets(), "/widgets/{id}", "patch", patch)


def billed(*gadget_accounts):
    """Widgets always send an account's number. Gadgets share its schema."""
    holder = obj("name", id=ID, account=ref("Account"), required=["name", "account"])
    operations = crud("/widgets", ref("Widget")) | crud("/gadgets", ref("Gadget"))
    spec = openapi(operations, Widget=holder, Gadget=holder, Account=obj("number", "owner"))
    showing(spec, *({"name": "a", "account": {"number": str(n)}} for n in range(20)))
    gadgets = ({"name": "a", "account": account} for account in gadget_accounts)
    return showing(spec, *gadgets, path="/gadgets")


def creating(**response):
    create = op(obj("name", required=["name"]), status="201")
    create["responses"]["201"] |= response
    return with_operation(widgets(), "/widgets", "post", create)


def described(schema, description):
    return widgets(size=schema | {"description": description})


def union(**more):
    cat, dog = obj("purr", kind={"enum": ["cat"]}), obj("bark", kind={"enum": ["dog"]})
    return widgets(schemas={"Cat": cat, "Dog": dog}, pet={"oneOf": [ref("Cat"), ref("Dog")]} | more)


def requiring_id(id):
    return openapi(crud("/widgets", ref("W")), W=obj("name", id=id, required=["id", "name"]))


def misspelt(name):
    return widgets(part=obj("enabled", required=[name]))


SIZED = obj("name", "size")
TWO = {"name": "a", "size": "s"}, {"name": "b", "size": "m"}
NAMED = obj("name", required=["name"])
SHORT = "Up to 24 characters."

# rule: (a spec where it fires, words of the finding, a spec with no finding of that rule)
CASES = {
    "missing-read-only": (
        widgets(createdAt=STRING),
        "Add `readOnly: true` to `createdAt`",
        widgets(createdAt=ID),
    ),
    "missing-write-only": (
        apart(obj("name", "seed"), obj("name")),
        "`NewWidget` takes `seed`",
        apart(obj("name", seed=STRING | {"writeOnly": True}), obj("name")),
    ),
    "missing-required-list": (
        showing(apart(SIZED, obj("name", "size")), *TWO * 6),
        "Add `required: [name, size]` to it",
        showing(apart(SIZED | {"required": ["name", "size"]}, obj("name", "size")), *TWO),
    ),
    "required-in-some-uses": (
        billed({"owner": "x"}),
        "`Account.number` is optional",
        billed({"number": "1"}),
    ),
    "required-unknown-property": (
        misspelt("isEnabled"),
        "Change `isEnabled` to `enabled`",
        misspelt("enabled"),
    ),
    "required-read-only": (
        apart(obj("name", serial=ID, required=["serial"]), obj("name")),
        "requires the read-only `serial`",
        requiring_id(ID),
    ),
    "required-server-field": (requiring_id(STRING), "requires `W.id`", requiring_id(ID)),
    "no-read": (without(widgets(), "get"), "Add `GET /widgets/{id}`", widgets()),
    "no-delete": (without(widgets(), "delete"), "Add `DELETE /widgets/{id}`", widgets()),
    "no-identifier": (
        creating(),
        "does not return the `id`",
        creating(headers={"Location": {"schema": STRING}}),
    ),
    "open-json-patch": (patched(STRING), "allows any path", patched({"enum": ["/name"]})),
    "type-mismatch": (
        apart(obj("name", size=INTEGER), obj("name", "size")),
        "sent as `integer`, and comes back in `Widget.size` as `string`",
        apart(obj("name", size=INTEGER), obj("name", size={"type": "number"})),
    ),
    "unmarked-secret": (
        widgets(password=STRING),
        "`Widget.password` holds a secret",
        widgets(password=STRING | {"format": "password"}),
    ),
    "union-without-discriminator": (
        union(),
        "discriminator: {propertyName: kind}",
        union(discriminator={"propertyName": "kind"}),
    ),
    "free-form-object": (
        widgets(extra={"type": "object"}),
        "`Widget.extra` is an object with no members",
        widgets(extra={"type": "object", "additionalProperties": True}),
    ),
    "broken-ref": (widgets(part=ref("Wigdet")), 'Did you mean "Widget"', widgets(part=STRING)),
    "default-in-prose": (
        described(INTEGER, "Defaults to 10."),
        "Add `default: 10`",
        described(INTEGER | {"default": 10}, "Defaults to 10."),
    ),
    "constraint-in-prose": (
        described(STRING, SHORT),
        "Add `maxLength: 24`",
        described(STRING | {"maxLength": 24}, SHORT),
    ),
    "invalid-example": (
        showing(widgets(size=INTEGER), *TWO),
        "2 examples break `Widget.size`",
        showing(widgets(size=STRING), *TWO),
    ),
    "invalid-default": (
        widgets(tier={"type": "string", "enum": ["basic"], "default": "Basic"}),
        'no `"Basic"` in its `enum`',
        widgets(tier={"type": "string", "enum": ["basic"], "default": "basic"}),
    ),
    "undocumented-field": (widgets(), "`Widget` lacks `colour`", widgets(colour=STRING)),
    "undocumented-value": (
        widgets(tiers=array({"enum": ["basic"]})),
        "`Widget.tiers` had a value outside its `enum`",
        widgets(),
    ),
}
OBSERVED = {
    "format": 1,
    "responses": {"GET /widgets/{id}": {"/colour": ["undeclared"], "/tiers": ["outside_enum"]}},
}


@pytest.fixture
def found(build, save):
    def run(spec, rule):
        save(OBSERVED, "seen.yaml")
        findings = lint(build(spec, {"observations": "seen.yaml"})).findings
        return [f"{f.message} {f.fix}" for f in findings if f.rule == rule]

    return run


def test_every_rule_has_a_case():
    assert CASES.keys() | DEPARTURES.keys() == RULES.keys()


@pytest.mark.parametrize("rule", CASES)
def test_fires_once(found, rule):
    spec, words, _ = CASES[rule]
    (text,) = found(spec, rule)
    assert words in text


@pytest.mark.parametrize("rule", CASES)
def test_is_silent(found, rule):
    assert found(CASES[rule][2], rule) == []


def test_a_well_made_spec_has_no_findings(request):
    built = providergen.build(request.config.rootpath / "specs/well_made/spec.yaml")
    assert len(built.model.resources) == 2
    assert lint(built).findings == ()


def referring():
    spec = openapi(
        crud("/widgets", ref("Widget")) | crud("/gadgets", ref("Gadget")),
        Widget=obj("id", "name", "size"),
        Gadget=obj("name", id=ID, widget=ref("Widget")),
    )
    return showing(spec, {"name": "a", "widget": {"id": "1"}}, path="/gadgets")


BASE = {"Base": obj("size")}
WOLVES = {
    "an id that a reference sends": ("missing-read-only", referring()),
    "returned under a similar name": (
        "missing-write-only",
        apart(obj("name", "team_ids"), obj("name", teams=array(obj("slug")))),
    ),
    "returned in two steps": (
        "missing-write-only",
        apart(obj("name", "head_repo"), obj("name", base=obj(head=obj("repo")))),
    ),
    "returned inside another object": (
        "missing-write-only",
        apart(obj("name", "public", meta=obj("public")), obj("name", meta=obj("public"))),
    ),
    "one example": ("missing-required-list", showing(apart(SIZED, obj("name", "size")), TWO[0])),
    "declared by another part": (
        "required-unknown-property",
        widgets(schemas=BASE, part={"allOf": [ref("Base"), obj("x", required=["size"])]}),
    ),
    "required by a variant": (
        "required-unknown-property",
        widgets(part=obj("a", "b") | {"oneOf": [{"required": ["a"]}, {"required": ["b"]}]}),
    ),
    "ended by an action": (
        "no-delete",
        with_operation(without(widgets(), "delete"), "/widgets/{id}/cancel", "post", op()),
    ),
    "a record": ("no-delete", without(apart(obj("text"), obj("text")), "delete")),
    "an id for an object": (
        "type-mismatch",
        apart(obj("name", owner=INTEGER), obj("name", owner=obj("login", id=INTEGER))),
    ),
    "at least one of": (
        "union-without-discriminator",
        widgets(part={"anyOf": [obj("a"), obj("b")]}),
    ),
    "told apart by members": (
        "union-without-discriminator",
        widgets(part={"oneOf": [obj("a", required=["a"]), obj("b", required=["b"])]}),
    ),
    "a default with a condition": (
        "default-in-prose",
        described(INTEGER, "Defaults to 10 for small widgets."),
    ),
    "a default that is no value": ("default-in-prose", described(STRING, "Defaults to the name.")),
    "a range with an exception": (
        "constraint-in-prose",
        described(INTEGER, "Between 1 and 6 or 0 for none."),
    ),
    "a request without a read-only member": (
        "invalid-example",
        showing(requiring_id(ID), {"name": "a"}),
    ),
    "a null that is allowed": (
        "invalid-example",
        showing(
            widgets(schemas=BASE, part={"allOf": [ref("Base")], "nullable": True}),
            {"name": "a", "part": None},
        ),
    ),
    "an example that refers to another": (
        "invalid-example",
        showing(widgets(part=NAMED), {"name": "a", "part": {"$ref": "#/components/examples/p"}}),
    ),
    "variants that overlap": ("invalid-example", showing(union(), {"name": "a", "pet": {}})),
    "a pattern that only ECMAScript reads": (
        "invalid-example",
        widgets(code=STRING | {"pattern": "^(?<!x)[^]$", "example": "abc"}),
    ),
}


@pytest.mark.parametrize("case", WOLVES)
def test_does_not_cry_wolf(found, case):
    rule, spec = WOLVES[case]
    assert found(spec, rule) == []


@pytest.mark.parametrize(
    ("schema", "description", "keywords"),
    [
        (INTEGER, "From 1 to 4,094.", "minimum: 1, maximum: 4094"),
        (STRING, "One of `a`, `b` or `c`.", 'enum: ["a", "b", "c"]'),
        (STRING | {"nullable": True}, 'Valid values are "a", "b"', 'enum: ["a", "b", null]'),
    ],
)
def test_prose_becomes_keywords(found, schema, description, keywords):
    (text,) = found(described(schema, description), "constraint-in-prose")
    assert text.endswith(f"Add `{keywords}`.")


def test_an_example_is_blamed_on_the_variant_that_it_names(found):
    (text,) = found(
        showing(union(), {"name": "a", "pet": {"kind": "dog", "bark": 1}}), "invalid-example"
    )
    assert "`Dog.bark`" in text


def test_an_example_that_fits_no_variant_is_blamed_on_the_union(found):
    spec = widgets(part={"oneOf": [obj("a", required=["a"]), obj("b", required=["b"])]})
    (text,) = found(showing(spec, {"name": "a", "part": {"c": "x"}}), "invalid-example")
    assert "`Widget.part`, which has no variant that fits" in text


def test_a_pattern_that_backtracks_for_ever_is_still_checked(found):
    spec = widgets(code=STRING | {"pattern": "^(a+)+$", "example": "a" * 50 + "!"})
    assert len(found(spec, "invalid-example")) == 1


def test_one_schema_is_one_finding_and_a_secret_comes_first(build):
    stamped = {"Stamp": obj("note", "createdAt")}
    spec = widgets(schemas=stamped, first=ref("Stamp"), second=ref("Stamp"), password=STRING)
    findings = lint(build(spec)).findings
    assert [finding.subject for finding in findings] == ["Widget.password", "Stamp"]
    assert {"widget.first.created_at", "widget.second.created_at"} <= set(findings[1].attributes)


def test_advice_never_takes_away_a_reference(build):
    spec = (Path(__file__).parents[1] / "faults/01-reference.yaml").read_text()
    assert [f.message for f in lint(build(spec)).findings if "`readOnly" in f.fix] == []
    assert "required-server-field" not in {f.rule for f in lint(build(spec)).findings}


@pytest.mark.parametrize("needed", [["name", "owner"], ["name"]])
@pytest.mark.parametrize(
    "owner",
    [obj(id=ID, kind=ID), array(obj(uuid=ID, href=STRING)), obj("id", "label"), obj(key=ID)],
)
def test_what_may_refer_to_another_object_is_not_called_the_servers(found, owner, needed):
    spec = openapi(crud("/widgets", ref("W")), W=obj("name", id=ID, owner=owner, required=needed))
    advice = found(spec, "required-server-field") + found(spec, "missing-read-only")
    assert [text for text in advice if re.search(r"`(W\.)?(owner|id|uuid)`", text)] == []


def test_a_mistake_that_examples_repeat_is_one_finding(build):
    spec = widgets(
        **{name: STRING | {"example": 1} for name in "abc"}, d=INTEGER | {"example": "1"}
    )
    repeated, other = lint(build(spec)).findings
    assert repeated.message.startswith("Examples have a number where the schema has `string`, at 3")
    assert repeated.attributes == ("widget.a", "widget.b", "widget.c")
    assert len({repeat.line for repeat in repeated.repeats}) == 3
    assert (other.subject, other.repeats) == ("Widget.d", ())


def test_one_example_that_breaks_several_schemas_is_one_finding(found):
    spec = showing(widgets(size=INTEGER, tier={"enum": ["a"]}), {"size": "s", "tier": "b"})
    (text,) = found(spec, "invalid-example")
    assert "breaks its schema, at 3 places" in text
