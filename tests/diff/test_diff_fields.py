"""No field of the model can change without `diff` saying so, whenever that field was added."""

from dataclasses import dataclass, field, fields, is_dataclass, make_dataclass, replace
from enum import Enum
from types import NoneType, UnionType
from typing import get_args, get_origin, get_type_hints

import pytest

from providergen.diff.behaviour import other_changes
from providergen.diff.kinds import LEVELS, Level
from providergen.diff.models import changes
from providergen.model import Attribute, Auth, Flag, Model, Operation, Type, Variant

# What a model was made from, and where a reason points: these explain a change, and are not one.
PROVENANCE = {
    *("Model.format", "Model.generator_version", "Model.spec_digest", "Model.config_digest"),
    *("Reason.message", "Reason.pointer", "Reason.file"),
}
ONLY_COUNTED = ("description", "certainty", "Reason.", "Variant.name")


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


@dataclass(frozen=True)
class Job:
    status_path: tuple[str, ...] = ()
    path: str = ""
    reason: str = field(default="", compare=False)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (False, True, ['The setting "wait for" is now on.']),
        (None, Job(), ['The setting "wait for" was none, and is on.']),
        (
            Job(("a",), reason="x"),
            None,
            ['The setting "wait for" was (status path: a), and is none.'],
        ),
        (Job(path="/a"), Job(path="/b"), ['The setting "wait for": The path was /a, and is /b.']),
        ((404,), (404, 410), ['The setting "wait for" was 404, and is 404, 410.']),
        ({"a": 1, "b": 2}, {"a": 1, "b": 3}, ['The setting "wait for" was b: 2, and is b: 3.']),
        (Job(reason="x"), Job(reason="y"), []),
        ((Job(reason="x"),), (Job(reason="y"),), []),
    ],
)
def test_a_setting_with_no_phrase_is_told_from_its_name(old, new, expected):
    later = make_dataclass("Later", ["wait_for", ("why", int, field(compare=False))])
    assert [str(d.message) for d in other_changes(later(old, 0), later(new, 1))] == expected


def test_another_server_is_a_caution():
    served = make_dataclass("Served", ["server"])
    (found,) = other_changes(served("https://a.test"), served("https://b.test"))
    assert str(found.message) == "The server was https://a.test, and is https://b.test."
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
    later = make_dataclass("Later", [("novel", int, 0)], bases=(Auth,), frozen=True)
    model = sample(Model)
    old, new = (
        replace(model, provider=replace(model.provider, auth=(later("basic", (), novel=n),)))
        for n in (0, 1)
    )
    (found,) = changes(old, new)
    assert (
        str(found.difference.message) == 'Signing in by basic: The setting "novel" was 0, and is 1.'
    )


def test_another_variable_behind_a_setting_breaks():
    old = sample(Model)
    new = replace(old, provider=replace(old.provider, environment={"a": "B"}))
    assert [change.difference.rule for change in changes(old, new)] == ["environment-changed"]
