"""Every type, flag and check, as OpenTofu sees it."""

import json

import pytest
from models import PROTOCOL, PROTOCOLS, attribute, model, resource, write

import tofu
from providergen.model import Checks

pytestmark = pytest.mark.targets

KINDS = [
    *("string", "integer", "number", "boolean", "json", "object"),
    *("list string", "set integer", "map boolean", "list json", "map list number"),
    *("list object", "set object", "map object"),
]
FLAGS = ["required", "optional", "optional_computed", "computed"]
TEXT = '"q" `b` \\ \\u {\n*/ // x.Y(\r\n\t\x00\x1b\x85\u2028\u202e\ufeff %s ${a} {{ b }} 名前 😀 ('

# An attribute, a value that it accepts, one that it refuses, and a part of the refusal.
CHECKS = {
    "enum": ("string", {"checks": Checks(enum=("a", "b"))}, '"a"', '"c"', "must be one of"),
    "integer_enum": ("integer", {"checks": Checks(enum=(1, 2.0, 2**70))}, "2", "3", "one of"),
    "whole_enum": ("number", {"checks": Checks(enum=(-1, 1.0))}, "1", "0.2", "one of"),
    "fraction_enum": ("number", {"checks": Checks(enum=(0.1,))}, "0.1", "0.2", "0.1"),
    "constant": ("boolean", {"checks": Checks(enum=(True,))}, "true", "false", "true"),
    "range": ("integer", {"checks": Checks((), 0, 9)}, "0", "-1", "between 0 and 9"),
    "fractional": ("integer", {"checks": Checks((), 0.5, 9.5)}, "9", "10", "between 1 and 9"),
    "past_int64": ("integer", {"checks": Checks((), 1, 2**64)}, "1", "0", "at least 1"),
    "past_float": ("number", {"checks": Checks((), -(10**400), 0.5)}, "0.5", "0.6", "at most"),
    "large": ("number", {"checks": Checks((), 0, 1e300)}, "1e200", "-1", "between"),
    "length": ("string", {"checks": Checks((), 0, 2)}, '"名前"', '"abc"', "at most 2"),
    "long": ("string", {"checks": Checks((), 1, 2**63)}, '"a"', '""', "at least 1"),
    "pattern": ("string", {"checks": Checks(pattern=r'^\d"$')}, r'"1\""', '"1"', "regular"),
    "backtick": ("string", {"checks": Checks(pattern=r"^`\d$")}, '"`1"', '"1"', "regular"),
    "size": ("list string", {"checks": Checks((), 1, 2)}, '["a"]', "[]", "at least 1"),
    "empty": ("map string", {"checks": Checks((), 0, 0)}, "{}", '{ a = "" }', "at most 0"),
    "elements": ("set string", {"element_checks": Checks(("a", "b"))}, '["a"]', '["c"]', "one of"),
    "deep": (
        "map list integer",
        {"element_checks": Checks(maximum=5)},
        "{ a = [5] }",
        "{ a = [6] }",
        "at most 5",
    ),
    "document": ("json", {}, '"{}"', '"{"', "not valid JSON"),
    "union": (
        "object",
        {"variants": PROTOCOLS},
        '{ type = "BGP", asn = 1 }',
        '{ type = "BGP" }',
        'The nearest is "BGP", where asn is required.',
    ),
    "unions": (
        "list object",
        {"variants": PROTOCOLS},
        '[{ type = "DIRECT" }, { asn = 1 }]',
        '[{ type = "DIRECT", asn = 1 }]',
        'The nearest is "Direct", where asn cannot be set.',
    ),
}
DEFAULTS = {
    "string": ("", ""),
    "integer": (2**53 + 1, 2**53 + 1),
    "number": (0.5, 0.5),
    "boolean": (False, False),
    "json": ("a", '"a"'),
}


def every_combination():
    for kind in KINDS:
        for flag in FLAGS:
            members = [attribute("member", flag=flag, stable=True)] if "object" in kind else []
            name = f"{kind} {flag}".replace(" ", "_")
            yield attribute(name, kind, flag, *members, stable=True, replace=flag != "computed")


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    combinations = resource("combinations", *every_combination())
    union = resource("union", *PROTOCOL, variants=PROTOCOLS)
    checked = (
        attribute(name, kind, "optional", *(PROTOCOL if "object" in kind else ()), **rest)
        for name, (kind, rest, *_) in CHECKS.items()
    )
    defaults = (
        attribute(kind, kind, "optional_computed", default=default)
        for kind, (default, _) in DEFAULTS.items()
    )
    worded = attribute("old", description=TEXT, deprecated=True, sensitive=True)
    everything = model(
        combinations,
        union,
        resource("checked", *checked),
        resource("defaults", *defaults),
        resource("worded", worded, description=TEXT, deprecated=True),
        resource("bare"),
        resource("hollow", attribute("nothing", "object")),
        # Endings that mean something to Go in a file's name, and names too long for one.
        *(resource(name) for name in ("smoke_test", "host_windows", "x" * 300, "x" * 301)),
        data_sources=(combinations, union),
    )
    return write(everything, tmp_path_factory.mktemp("attributes"))


@pytest.fixture(scope="module")
def provider(out):
    return tofu.build(out)


def test_the_go_is_clean(out):
    tofu.assert_clean(out / "terraform")


def test_every_type_is_served_with_every_flag(out, provider):
    tofu.assert_same_flags(provider.schema(), json.loads((out / "model.json").read_bytes()))


def test_descriptions_and_deprecations_arrive_unchanged(provider):
    block = provider.schema()["resource_schemas"]["acme_worded"]["block"]
    for described in block, block["attributes"]["old"]:
        assert described["description"] == TEXT
        assert described["description_kind"] == "markdown"
        assert described["deprecated"] is True


def checked(values):
    arguments = "".join(f"{name} = {value}\n" for name, value in values.items())
    return f'resource "acme_checked" "it" {{\n{arguments}}}\n'


def test_checks_accept_what_they_allow(provider):
    assert provider.errors(checked({name: case[2] for name, case in CHECKS.items()})) == []


def test_checks_accept_what_is_not_known_yet(provider):
    values = dict.fromkeys(CHECKS, "var.later") | {"union": "{ type = var.later, asn = var.later }"}
    assert provider.errors('variable "later" {}\n' + checked(values)) == []


@pytest.mark.parametrize("name", CHECKS)
def test_checks_refuse_what_they_do_not_allow(provider, name):
    *_, wrong, message = CHECKS[name]
    (error,) = provider.errors(checked({name: wrong}))
    assert message in error


@pytest.mark.parametrize("block", ["resource", "data"])
def test_a_root_union_is_checked(provider, block):
    assert provider.errors(f'{block} "acme_union" "it" {{ type = "DIRECT" }}') == []
    (error,) = provider.errors(f'{block} "acme_union" "it" {{ type = "BGP" }}')
    assert 'The nearest is "BGP", where asn is required.' in error


def test_defaults_are_planned(provider):
    change = provider.workspace('resource "acme_defaults" "it" {}').plan()["acme_defaults.it"]
    assert change["after"].pop("timeouts") is None
    assert change["after"] == {kind: planned for kind, (_, planned) in DEFAULTS.items()}


def test_loading_runs_the_frameworks_validation(tmp_path):
    provider = tofu.build(write(model(resource("thing", attribute("count"))), tmp_path))
    result = provider.workspace().tofu("providers", "schema", "-json", check=False)
    assert "Reserved Root Attribute" in result.stderr
