"""Each kind of change, from the least that two specs can differ by."""

import itertools
import json
import random

import pytest
import yaml

from providergen.diff.kinds import LEVELS, Level
from providergen.model import Flag
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref
from spec_pairs import READ_ONLY, changes, report, updating, widget, with_gadget

SIZE = "widget.size"
BEARER = {"type": "http", "scheme": "bearer"}
BASIC = {"type": "http", "scheme": "basic"}


def size(schema=STRING, **keywords):
    return widget(size=schema | keywords)


def override(**keys):
    return entry(schema={"attributes": {"overrides": {"size": keys}}})


def entry(**keys):
    return {"discover": True, "resources": {"widget": keys}}


def secured(**schemes):
    spec = widget(top={"security": [{name: []} for name in schemes]})
    spec["components"]["securitySchemes"] = schemes
    return spec


def union(*needed):
    either = [obj("a", "c", required=["a", *needed]), obj("b", "c", required=["b"])]
    return size({"oneOf": either})


def addressed_by(parameter):
    return openapi(crud("/widgets", obj("name", id=READ_ONLY, uuid=READ_ONLY), parameter))


def served_at(url):
    return widget(top={"servers": [{"url": url}]})


def reporting(*states):
    return widget(status=READ_ONLY | {"enum": list(states)})


PLAIN = size()
SWAPPED = entry(
    schema={"attributes": {"overrides": {"size": {"name": "bulk"}, "colour": {"name": "size"}}}}
)
CREATE = {"create": {"path": "/widgets", "method": "POST"}}
CONFLICT = entry(constraints=[{"conflicts": ["size", "colour"]}])
NO_UPDATE = widget(without=["PATCH"], size=STRING)
# With no `required` list, nothing says whether a field is needed.
UNSURE_ALONE, UNSURE = (
    openapi(crud("/widgets", obj("name", *more, id=READ_ONLY))) for more in ([], ["size"])
)
TWO = widget(size=STRING, colour=STRING)
LISTED = widget()
LISTED["paths"]["/widgets"]["get"] = op(gives=array(ref("Widget")))

# The rule, its place, and the two sides: each a spec, or a spec with its own config.
PAIRS = [
    ("provider-renamed", "provider", widget(), widget(top={"info": {"title": "Other"}})),
    ("resource-removed", "gadget", with_gadget(widget()), widget()),
    ("resource-added", "gadget", widget(), with_gadget(widget())),
    ("resource-renamed", "thing", (PLAIN, None), (PLAIN, {"resources": {"thing": CREATE}})),
    ("operation-removed", "widget", widget(), widget(without=["DELETE"])),
    ("operation-added", "widget", widget(without=["DELETE"]), widget()),
    ("identity-changed", "widget", addressed_by("id"), addressed_by("uuid")),
    ("attribute-removed", SIZE, PLAIN, widget()),
    ("attribute-added", SIZE, widget(), PLAIN),
    ("attribute-renamed", "widget.bulk", (PLAIN, None), (PLAIN, override(name="bulk"))),
    ("syntax-changed", SIZE, (size(obj("a")), None), (size(obj("a")), override(block=True))),
    ("syntax-changed", SIZE, (size(obj("a")), override(wrapped_in="set")), (size(obj("a")), None)),
    ("type-changed", SIZE, PLAIN, size(INTEGER)),
    ("type-changed", SIZE, size(obj("a")), size(array(obj("a")))),
    ("type-changed", SIZE, size({"type": "number"}), size(INTEGER)),
    ("required-attribute-added", SIZE, widget(), widget(["size"], size=STRING)),
    ("required-attribute-added", f"{SIZE}.b", size(obj("a")), size(obj("a", "b", required="b"))),
    ("now-required", SIZE, PLAIN, widget(["size"], size=STRING)),
    ("now-computed", SIZE, PLAIN, size(READ_ONLY)),
    ("now-settable", SIZE, size(READ_ONLY), (PLAIN, override(flag="optional_computed"))),
    ("now-optional", SIZE, widget(["size"], size=STRING), size(default="s")),
    ("computed-dropped", SIZE, (PLAIN, override(flag="optional_computed")), (PLAIN, None)),
    ("computed-dropped", SIZE, size(READ_ONLY), PLAIN),
    ("computed-added", SIZE, (PLAIN, None), (PLAIN, override(flag="optional_computed"))),
    ("now-replaces", SIZE, updating("name", "size"), updating("name")),
    ("no-longer-replaces", SIZE, updating("name"), updating("name", "size")),
    ("now-fixed", SIZE, (NO_UPDATE, None), (NO_UPDATE, override(replace=False))),
    ("default-changed", SIZE, size(default="s"), size(default="m")),
    ("default-changed", "provider", served_at("https://a.test"), served_at("https://b.test")),
    ("enum-narrowed", SIZE, size(enum=["s", "m"]), size(enum=["s"])),
    ("enum-narrowed", SIZE, PLAIN, size(enum=["s"])),
    ("enum-narrowed", SIZE, *(size(array(STRING | {"enum": list(e)})) for e in ("sm", "s"))),
    ("enum-widened", SIZE, size(enum=["s"]), size(enum=["s", "m"])),
    ("range-narrowed", SIZE, size(INTEGER, maximum=9), size(INTEGER, maximum=8)),
    ("range-narrowed", SIZE, size(INTEGER), size(INTEGER, minimum=0)),
    ("range-widened", SIZE, size(minLength=2), size(minLength=1)),
    ("pattern-changed", SIZE, size(pattern="a"), size(pattern="b")),
    ("pattern-widened", SIZE, size(pattern="^a$"), size(pattern="^[ab]$")),
    ("pattern-rewritten", SIZE, size(pattern=r"\ba\b"), size(pattern=r"\b[a]\b")),
    ("output-narrowed", SIZE, size(READ_ONLY, enum=["s", "m"]), size(READ_ONLY, enum=["s"])),
    ("stops-waiting", "widget", reporting("creating", "active"), reporting("active", "idle")),
    ("name-taken", SIZE, (TWO, None), (TWO, SWAPPED)),
    ("pattern-removed", SIZE, size(pattern="a"), PLAIN),
    ("variants-narrowed", SIZE, union(), union("c")),
    ("variants-widened", SIZE, union("c"), union()),
    ("constraint-added", "widget", (TWO, None), (TWO, CONFLICT)),
    ("constraint-removed", "widget", (TWO, CONFLICT), (TWO, None)),
    ("sensitivity-changed", SIZE, PLAIN, size(format="password")),
    ("sensitivity-changed", SIZE, size(format="password"), PLAIN),
    ("auth-removed", "provider", secured(a=BEARER, b=BASIC), secured(a=BEARER)),
    ("auth-added", "provider", secured(a=BEARER), secured(a=BEARER, b=BASIC)),
    ("schema-version-lowered", "widget", (PLAIN, entry(schema_version=1)), (PLAIN, None)),
    (
        "identity-unreadable",
        "widget",
        (PLAIN, entry(identity_schema={"version": 2})),
        (PLAIN, None),
    ),
    ("identity-added", "widget", widget(without=["GET"]), widget()),
    ("list-added", "widget", (LISTED, entry(list_resource=False)), (LISTED, None)),
    ("list-changed", "widget", (LISTED, None), (LISTED, entry(list_resource=False))),
    ("pulumi-renamed", SIZE, size(enum=["s"]), size(enum=["s", "S"])),
    ("pulumi-type-changed", SIZE, size(INTEGER), size({"type": "number"})),
    ("pulumi-type-changed", SIZE, size(enum=["s"]), PLAIN),
    ("pulumi-output-optional", SIZE, widget(["size"], size=STRING), PLAIN),
    ("new-guess", SIZE, (UNSURE, override(flag="optional")), (UNSURE, None)),
    ("deprecation-changed", SIZE, PLAIN, size(deprecated=True)),
    ("other-change", SIZE, (PLAIN, None), (PLAIN, override(normalize={"case": True}))),
]


@pytest.fixture
def diff(cli, save):
    def side(name, given):
        if isinstance(given, dict):
            return save(given, f"{name}.yaml")
        config = ["-c", save(given[1], f"{name}-config.yaml")] if given[1] else []
        done = cli("generate", side(name, given[0]), *config, "-o", name, "--target", "model")
        assert done.exit_code == 0, done.output
        return name

    return lambda old, new, *more: cli(
        "diff", side("old", old), side("new", new), "--format", "json", *more
    )


@pytest.mark.parametrize(("rule", "place", "old", "new"), PAIRS, ids=[pair[0] for pair in PAIRS])
def test_kind(diff, rule, place, old, new):
    result = diff(old, new)
    assert (rule, place) in changes(result)
    assert result.exit_code == int(LEVELS[rule].breaks)


def test_every_kind_has_a_pair():
    listed = {rule for rule, level in LEVELS.items() if level is not Level.WORDING}
    # Only another version of the generator can name a variable differently; see test_diff_fields.
    assert listed - {pair[0] for pair in PAIRS} == {"environment-changed", "server-changed"}


@pytest.mark.parametrize(
    ("rule", "old", "new"),
    [(p[0], p[2], p[3]) for p in PAIRS if isinstance(p[2], dict) and isinstance(p[3], dict)],
)
def test_the_offered_config_keeps_the_old_behaviour(diff, rule, old, new):
    found = next(f for f in report(diff(old, new))["findings"] if f["rule"] == rule)
    can_keep = rule in {
        *("provider-renamed", "operation-added", "required-attribute-added", "now-required"),
        *("now-computed", "now-optional", "computed-dropped", "now-replaces", "no-longer-replaces"),
        *("sensitivity-changed", "pulumi-output-optional", "stops-waiting"),
    }
    assert "keep" in found or not can_keep
    if "keep" in found:
        kept = diff((old, None), (new, {"discover": True} | found["keep"]))
        assert rule not in [name for name, _ in changes(kept)]


def test_a_renamed_resource_can_be_pinned(diff):
    renamed = (PLAIN, {"resources": {"thing": CREATE}})
    (found,) = [f for f in report(diff((PLAIN, None), renamed))["findings"] if "keep" in f]
    assert found["keep"] == {"resources": {"widget": CREATE}}
    assert found["state_upgrade"]


def test_a_resource_is_followed_to_another_version_as_released_follows_it(diff):
    def in_version(version, name):
        paths = {f"/{version}{path}": item for path, item in PLAIN["paths"].items()}
        create = {"create": {"path": f"/{version}/widgets", "method": "POST"}}
        return PLAIN | {"paths": paths}, {"resources": {name: create}}

    found = changes(diff(in_version("v1", "widget"), in_version("v2", "thing")))
    assert [change for change in found if change[0].startswith("resource-")] == [
        ("resource-renamed", "thing")
    ]


def test_wording_is_counted_and_not_listed(diff):
    found = report(diff(size(description="Big."), size(description="Large.")))
    assert found["findings"] == []
    assert (found["summary"]["wording"], found["summary"]["bump"]) == (1, "patch")


def test_a_new_optional_object_may_have_required_members(diff):
    result = diff(widget(), size(obj("a", required=["a"])))
    assert (changes(result), result.exit_code) == ([("attribute-added", SIZE)], 0)


def test_a_new_variant_is_safe(diff):
    wider = union()
    properties = wider["components"]["schemas"]["Widget"]["properties"]
    properties["size"]["oneOf"].append(obj("d", required=["d"]))
    result = diff(union(), wider)
    assert result.exit_code == 0
    assert ("attribute-added", f"{SIZE}.d") in changes(result)


def test_a_shared_schema_is_one_entry(diff):
    def spec(*zones):
        site = obj(zone=STRING | {"enum": list(zones)}, required=["zone"])
        found = with_gadget(widget(a=ref("Site"), b=ref("Site")), c=ref("Site"))
        found["components"]["schemas"]["Site"] = site
        return found

    (found,) = report(diff(spec("x", "y"), spec("x")))["findings"]
    assert found["reaches"] == ["gadget.c.zone", "widget.a.zone", "widget.b.zone"]


def test_a_shared_enum_is_one_entry_under_any_name(diff):
    def spec(*zones):
        own = STRING | {"enum": ["other", *zones]}
        found = widget(home=ref("Zone"), away=ref("Zone"), unrelated=own)
        found["components"]["schemas"]["Zone"] = STRING | {"enum": list(zones)}
        return found

    reached = [found["reaches"] for found in report(diff(spec("x", "y"), spec("x")))["findings"]]
    assert reached == [["widget.away", "widget.home"], ["widget.unrelated"]]


def test_members_that_follow_their_object_are_in_its_entry(diff):
    (found,) = report(diff(size(obj("a", "b")), size(obj("a", "b"), readOnly=True)))["findings"]
    assert found["reaches"] == [SIZE, f"{SIZE}.a", f"{SIZE}.b"]


def test_a_lost_update_replaces_everything_in_one_entry(diff):
    result = diff(TWO, widget(without=["PATCH"], size=STRING, colour=STRING))
    (found,) = report(result)["findings"]
    assert [each["rule"] for each in found["effects"]] == ["operation-removed", "now-replaces"]


@pytest.mark.parametrize(
    ("old", "new", "upgrade"),
    [
        (size(obj("a")), size(array(obj("a"))), True),
        (PLAIN, size(INTEGER), True),
        (size({"type": "number"}), size(INTEGER), False),
        (PLAIN, widget(), False),
    ],
)
def test_state_upgrade(diff, old, new, upgrade):
    assert report(diff(old, new))["summary"]["state_upgrade"] is upgrade


@pytest.mark.parametrize(
    ("new", "released", "expected"),
    [
        (widget(), "1.4.2", "2.0.0"),
        (widget(), "v0.4.2", "0.5.0"),
        (TWO, "1.4.2", "1.5.0"),
        (size(description="Big."), "1.4.2", "1.4.3"),
        (PLAIN, "1.4.2", "1.4.2"),
    ],
)
def test_next_version(diff, new, released, expected):
    assert report(diff(PLAIN, new, "--released", released))["summary"]["next_version"] == expected


def test_a_new_guess_is_pointed_out(diff):
    (found,) = report(diff(UNSURE_ALONE, UNSURE))["findings"]
    assert found["guesses"] and "1 of its flags is guessed" in found["message"]


def shuffled(data, chance, key=""):
    if isinstance(data, dict):
        keys = chance.sample(list(data), len(data))
        return {key: shuffled(data[key], chance, key) for key in keys}
    if not isinstance(data, list):
        return data
    items = [shuffled(item, chance) for item in data]
    is_unordered = key in ("enum", "required", "parameters", "oneOf")
    return chance.sample(items, len(items)) if is_unordered else items


@pytest.mark.parametrize("seed", range(3))
def test_order_and_syntax_are_no_change(cli, save, request, seed):
    path = request.config.rootpath / "specs/example/spec.yaml"
    data = shuffled(yaml.safe_load(path.read_text()), random.Random(seed))
    result = cli("diff", path, save(json.dumps(data), "spec.json"))
    assert (result.stdout, result.exit_code) == ("No changes.\n", 0)


def test_an_operation_on_a_new_path_is_shown(diff):
    new = widget()
    new["paths"]["/widgets/{id}"]["put"] = op(ref("Widget"), ref("Widget"))
    del new["paths"]["/widgets/{id}"]["patch"]
    messages = [found["message"] for found in report(diff(widget(), new))["findings"]]
    assert "In its update operation: The method was PATCH, and is now PUT." in messages


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (PLAIN, (PLAIN, override(read_back=False)), "It is no longer read back."),
        (
            PLAIN,
            (PLAIN, override(normalize={"case": True})),
            "A difference in case is now overlooked.",
        ),
        (
            PLAIN,
            (widget(["size"], size=STRING), override(flag="optional")),
            "Updates now send it when it has not changed.",
        ),
        (
            (PLAIN, override(flag="optional_computed")),
            (PLAIN, override(flag="computed", read_back=False)),
            "The create no longer sends it. It is no longer read back. Updates no longer send it.",
        ),
    ],
)
def test_a_change_of_behaviour_is_told_in_words(diff, old, new, message):
    found = report(diff((old, None) if isinstance(old, dict) else old, new))["findings"]
    assert [f["message"] for f in found if f["rule"] == "other-change"] == [message]


@pytest.mark.parametrize("flags", list(itertools.permutations([flag.value for flag in Flag], 2)))
def test_what_follows_from_a_flag_is_not_listed(diff, flags):
    found = changes(diff(*((PLAIN, override(flag=flag)) for flag in flags)))
    assert len(found) == 1 and found[0][0] != "other-change"
