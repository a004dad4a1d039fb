"""No field of the model can change without `diff` saying so, whenever that field was added."""

from dataclasses import fields, is_dataclass, make_dataclass, replace
from enum import Enum
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest

from providergen.diff.behaviour import other_changes
from providergen.diff.kinds import LEVELS, Level
from providergen.diff.models import changes
from providergen.model import (
    Answer,
    Attribute,
    Auth,
    FieldMask,
    Flag,
    Job,
    Model,
    Operation,
    Paging,
    Provider,
    Resource,
    Type,
    Variant,
    Wire,
)
from providergen.model.settings import settings_of

# What a model was made from, and where a reason points: these explain a change, and are not one.
PROVENANCE = {
    *("Model.format", "Model.generator_version", "Model.spec_digest", "Model.config_digest"),
    *("Reason.message", "Reason.pointer", "Reason.file"),
}
ONLY_COUNTED = (
    "deprecation",
    "subcategory",
    "example_text",
    "description",
    "certainty",
    "Reason.",
    "Variant.name",
)


def sample(hint, depth=0):
    """A value with something in every field, so that each can be changed."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return sample(arguments[0], depth)
    if origin is tuple:
        return () if arguments[0] is Attribute and depth > 1 else (sample(arguments[0], depth),)
    if origin is dict:
        return {"a": sample(arguments[1], depth)}
    if is_dataclass(hint):
        depth += hint is Attribute
        values = {name: sample(inner, depth) for name, inner in get_type_hints(hint).items()}
        return hint(**values | FIXED.get(hint, {}))
    return next(iter(hint)) if issubclass(hint, Enum) else {str: "a", bool: False}.get(hint, 1)


FIXED = {Attribute: {"flag": Flag.OPTIONAL, "type": Type.LIST}, Variant: {"required": ()}}


def variations(value, hint, label):
    """Each value that differs from this one in one field, with that field's name."""
    origin, arguments = get_origin(hint), get_args(hint)
    if is_dataclass(value):
        hints = get_type_hints(type(value))
        for name, inner in ((f.name, hints[f.name]) for f in fields(value) if f.compare):
            own = f"{type(value).__name__}.{name}"
            for changed, other in variations(getattr(value, name), inner, own):
                yield changed, replace(value, **{name: other})
    elif origin is tuple and value:
        yield from ((name, (other,)) for name, other in variations(value[0], arguments[0], label))
    elif origin is tuple:
        yield label, (sample(arguments[0], 1),)
    elif origin is dict:
        found = variations(value["a"], arguments[1], label)
        yield from ((name, {"a": other}) for name, other in found)
    elif isinstance(value, Enum):
        yield label, list(type(value))[-1]
    else:
        yield label, not value if isinstance(value, bool) else value * 2
    if origin is UnionType and NoneType in arguments:
        yield label, None


def variant_without_members(model):
    """A member that no variant lists is allowed, so only a second variant shows the change."""
    (resource,) = model.resources
    variants = Variant("a", ("a",)), Variant("b", (), ("b",))
    narrowed = Variant("a", ()), Variant("b", ("a",), ("b",))
    return [
        replace(model, resources=(replace(resource, variants=v),)) for v in (variants, narrowed)
    ]


def test_a_change_to_any_field_is_reported():
    model, missed, tried = sample(Model), set(), set()
    for label, other in variations(model, Model, ""):
        tried.add(label)
        levels = {LEVELS[change.difference.rule] for change in changes(model, other)}
        may_be_counted = any(part in label for part in ONLY_COUNTED)
        if not (levels if may_be_counted else levels - {Level.WORDING}):
            missed.add(label)
    assert {"Attribute.wire_name", "Operation.path", "Auth.token_url", "Checks.enum"} <= tried
    assert missed == PROVENANCE


@pytest.mark.parametrize("kind", [Attribute, Operation, Wire, Job, Paging, FieldMask])
def test_each_setting_has_a_phrase_that_fits_its_type(kind):
    for name, declared in settings_of(kind).items():
        phrase = declared.metadata["phrase"]
        assert phrase or is_dataclass(declared.default), name
        assert ("{}" in phrase) is phrase.endswith(".") is (declared.type is bool), name


LIST = Operation("GET", "/widgets")
GONE = "The list of answers that mean it has gone"


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            {},
            {"wire": Wire(created_status=201)},
            ["The status that a create must answer with was none, and is now 201."],
        ),
        (
            {},
            {"wire": Wire(lag_seconds=0)},
            ["The wait, in seconds, for a write to show was 30, and is now 0."],
        ),
        (
            {"wire": Wire(adopt_existing=True)},
            {},
            ["A create may no longer take over an object that exists."],
        ),
        (
            {"wire": Wire(gone=(Answer((403,)), Answer((410,))))},
            {"wire": Wire(gone=(Answer((400,), ("no such",)), Answer((403,))))},
            [f"{GONE} gains (status: 400; words: no such).", f"{GONE} loses (status: 410)."],
        ),
        (
            {"wire": Wire(id_from=("body", "list"))},
            {"wire": Wire(id_from=("list", "body"))},
            [
                "The place to look for a new object's id was body then list, "
                "and is now list then body."
            ],
        ),
        (
            {},
            {"wire": Wire(job=Job(id="task"))},
            ["The place of a job's id was none, and is now task."],
        ),
        ({}, {"wire": Wire(job=Job(ready=Job().ready[::-1]))}, []),
        ({}, {"listing": LIST}, ["Its list operation was none, and is now GET /widgets."]),
        (
            {"listing": replace(LIST, headers={"A": "1", "B": "2"})},
            {"listing": replace(LIST, headers={"A": "1", "B": "3"})},
            ["In its list operation: The constant header was B: 2, and is now B: 3."],
        ),
        ({}, {"pings": (LIST,)}, []),
    ],
)
def test_a_setting_is_told_in_a_sentence(old, new, expected):
    sides = (Resource(name="widget", operations={}, attributes=(), **side) for side in (old, new))
    assert [str(found.message) for found in other_changes(*sides)] == expected


@pytest.mark.parametrize(("version", "count"), [("0.2.0", 1), ("0.3.0", 2), ("0.10.0", 2)])
def test_a_field_is_compared_only_if_both_generators_had_it(version, count):
    def model(generator_version, wire):
        widget = Resource(name="widget", operations={}, attributes=(), wire=wire)
        parts = {"provider": Provider("a"), "resources": (widget,), "data_sources": ()}
        return replace(sample(Model), generator_version=generator_version, **parts)

    old, new = model(version, Wire()), model("0.3.1", Wire(promises_201=True, lag_seconds=5))
    assert len(changes(old, new)) == len(changes(new, old)) == count


def test_another_server_is_a_caution():
    (found,) = other_changes(*(replace(LIST, server=f"https://{host}.test") for host in "ab"))
    assert str(found.message) == "The server was https://a.test, and is now https://b.test."
    assert LEVELS[found.rule] is Level.CAUTION


def test_an_operation_that_users_never_see_breaks_nothing():
    old = sample(Model)
    (resource,) = old.resources
    operations = resource.operations | {"list": Operation("GET", "/widgets")}
    new = replace(old, resources=(replace(resource, operations=operations),))
    (gained,), (lost,) = changes(old, new), changes(new, old)
    assert str(gained.difference.message) == "It now calls GET /widgets as its list operation."
    assert lost.difference.rule == "other-change"


def test_a_variant_that_loses_a_member_is_reported():
    found = changes(*variant_without_members(sample(Model)))
    assert "variants-narrowed" in [change.difference.rule for change in found]


def test_a_field_that_diff_has_never_heard_of_is_shown():
    later = make_dataclass("Later", [("novel", int, 5)], bases=(Auth,), frozen=True)
    model = sample(Model)
    old, new = (
        replace(model, provider=replace(model.provider, auth=(later("basic", (), novel=n),)))
        for n in (0, 1)
    )
    (found,) = changes(old, new)
    assert str(found.difference.message) == "Signing in by basic: The novel was 0, and is now 1."


def test_another_variable_behind_a_setting_breaks():
    old = sample(Model)
    new = replace(old, provider=replace(old.provider, environment={"a": "B"}))
    assert [change.difference.rule for change in changes(old, new)] == ["environment-changed"]
