"""Each experiment, against an API that has just the fault that it looks for."""

from itertools import count

import pytest
import yaml

from conftest import ROOT
from probing import Refusal, Store, example, samples
from small_specs import (
    INTEGER,
    STRING,
    array,
    attributes,
    crud,
    obj,
    op,
    openapi,
    ref,
    resource,
    widgets,
)

pytestmark = pytest.mark.targets

BOOLEAN = {"type": "boolean"}
MAP = {"type": "object", "additionalProperties": STRING}


def api(**methods):
    return type("Api", (Store,), methods)()


def listed(spec):
    spec["paths"]["/widgets"]["get"] = op(gives=array(ref("Widget")))
    return spec


def refuse(status=400, message="Bad request"):
    raise Refusal(status, message)


@pytest.fixture
def learn(probe):
    def run(spec, server, **config):
        result = probe(spec, server, **config)()
        assert result.exit_code == 0, result.output
        assert server.objects == {}
        return result.build()

    return run


def without_examples(data):
    if isinstance(data, dict):
        return {k: without_examples(v) for k, v in data.items() if k not in ("example", "examples")}
    return list(map(without_examples, data)) if isinstance(data, list) else data


class Fabric(example.Api):
    """It takes any metro and any account, so no sample is needed."""

    is_telling = True

    def store(self, path, kind, body, before):
        if kind != "routers":
            return super().store(path, kind, body, before)
        try:
            example.need(body, "name", "location.metroCode", "account.accountNumber")
        except Refusal as refusal:
            raise refusal if self.is_telling else Refusal(400, "EQ-3040013") from None
        location = {"metroCode": body["location"]["metroCode"], "metroName": "Amsterdam"}
        self.objects[path] = body | {
            "uuid": before["uuid"],
            "location": location,
            "state": "ACTIVE",
        }
        return self.objects[path]


@pytest.mark.parametrize("is_telling", [True, False], ids=["named in the error", "not named"])
def test_a_routers_account_number_and_metro_name_with_no_examples(probe, is_telling):
    spec = without_examples(yaml.safe_load((ROOT / "specs/example/spec.yaml").read_text()))
    server = Fabric()
    server.is_telling = is_telling
    found = attributes(probe(spec, server)("--resource", "router").build(), "router")
    assert found["account"].flag == found["account.account_number"].flag == "required"
    assert found["location.metro_name"].flag == "computed"
    assert found["package"].flag == found["account.account_name"].flag == "optional"
    assert server.objects == {}


def test_the_example_is_probed_with_its_parents_and_explain_cites_the_experiment(probe, cli):
    config = yaml.safe_load((ROOT / "specs/example/sandbox.yaml").read_text())
    server = example.Api()
    result = probe(
        (ROOT / "specs/example/spec.yaml").read_text(), server, resources=config["resources"]
    )()
    assert result.stdout.startswith("Probed 4 of 4 resources")
    assert "router.location.metro_name: optional -> computed" in result.stdout
    built = result.build()
    assert attributes(built, "router")["labels"].echo.server_adds
    assert attributes(built, "connection")["vlans"].echo.unordered
    assert attributes(built, "access_token")["access_token_count"].default is None
    assert server.objects == {}
    for address, calls in {
        "router.account.account_number": "a create without it: POST /routers 400",
        "router.labels": "server_adds: true (inferred)\n"
        "    Seen on the server, in a create with everything",
        "connection": "Seen on the server, in a read after the delete: DELETE",
    }.items():
        assert calls in cli("explain", address, "-c", "config.yaml").stdout


def test_a_sample_that_is_needed_is_asked_for_and_the_other_resources_go_on(probe):
    spec = openapi(
        crud("/widgets", obj("id", "name", "zone")) | crud("/gadgets", obj("id", "name"))
    )

    def create(self, collection, body):
        if collection == "/widgets" and body.get("zone") != "north":
            refuse(422, "The zone is unknown")
        return Store.create(self, collection, body)

    result = probe(spec, api(create=create))()
    assert result.exit_code == 1
    assert 'widget: not tried: its create got 422, "The zone is unknown".' in result.stdout
    lines = result.stdout.partition("in the config:\n")[2].partition("\n\n")[0]
    assert yaml.safe_load(lines) == {"resources": samples(widget={"zone": "VALUE"})}
    assert list(result.seen["resources"]) == ["POST /gadgets"]
    again = probe(spec, api(create=create), resources=samples(widget={"zone": "north"}))
    result = again("--resource", "widget")
    assert attributes(result.build())["zone"].flag == "required"
    assert list(result.seen["resources"]) == ["POST /gadgets", "POST /widgets"]


def test_of_two_fields_that_will_each_do_neither_is_required(learn):
    def created(self, body):
        return body if len(body.keys() & {"url", "file"}) == 1 else refuse(400, "Give url or file")

    found = attributes(learn(widgets(url=STRING, file=STRING), api(created=created)))
    assert found["url"].flag == found["file"].flag == "optional"


def test_one_refused_value_does_not_hide_the_others(probe):
    spec = widgets(**dict.fromkeys("abcdefg", STRING))
    result = probe(spec, api(created=lambda _, body: refuse(500, "") if "d" in body else body))()
    facts = result.seen["resources"]["POST /widgets"]
    assert [name for name in "abcdefg" if "accepted" not in facts[f"/{name}"]] == ["d"]
    assert "takes:\n  widget: d\n" in result.stdout


def test_what_is_filled_in_and_what_moves(learn):
    ticks = count()
    server = api(
        created=lambda _, body: {"tier": "free", "on": False, "size": 5} | body,
        shown=lambda _, held: {"ticks": next(ticks)} | held,
    )
    size = INTEGER | {"default": 1}
    spec = widgets(tier=STRING, note=STRING, on=BOOLEAN, size=size, ticks=INTEGER)
    built = learn(spec, server)
    found = attributes(built)
    assert found["note"].flag == "optional"
    assert {found[name].flag for name in ("tier", "on", "size", "ticks")} == {"optional_computed"}
    assert (found["size"].default, found["on"].clear) == (None, ("empty",))
    moving = [
        name for name in found if "moves" in built.observations.facts("POST /widgets", [name])
    ]
    assert moving == ["ticks"]


def test_a_default_that_a_create_refuses_is_not_sent(learn):
    def created(self, body):
        return refuse() if body.get("mode") == "auto" else {"mode": "auto", "size": 1} | body

    spec = widgets(mode=STRING | {"default": "auto"}, size=INTEGER | {"default": 1})
    found = attributes(learn(spec, api(created=created)))
    assert (found["mode"].default, found["size"].default) == (None, 1)


def test_an_envelope_and_a_field_that_is_read_elsewhere(learn):
    def shown(self, held):
        rest = {key: value for key, value in held.items() if key != "seats"}
        return rest | {"plan": {"version": 3, "maxSeats": held.get("seats")}}

    server = api(shown=shown, wrapped=lambda _, body: {"took": 2, "payload": {"item": body}})
    built = learn(widgets(seats=INTEGER, note=STRING), server)
    assert resource(built).operations["read"].response_envelope == ("payload", "item")
    assert attributes(built)["seats"].read_path == ("plan", "maxSeats")
    lookup = next(each for each in built.model.data_sources if each.name == "widget")
    assert lookup.operations["read"].response_envelope == ("payload", "item")
    assert {a.name: a.read_path for a in lookup.attributes}["seats"] == ("plan", "maxSeats")


def test_an_id_that_only_the_create_wraps(learn):
    def answer(self, method, path, query, body):
        status, found = Store.answer(self, method, path, query, body)
        return status, {"created": {"widgetUid": found["id"]}} if method == "POST" else found

    assert resource(learn(widgets(), api(answer=answer))).wire.id_from == ("$.created.widgetUid",)


def test_an_update_that_blanks_what_it_omits(learn):
    server = api(updated=lambda _, held, body: body | {"id": held["id"]})
    update = resource(learn(widgets(note=STRING, tier=STRING), server)).operations["update"]
    assert update.whole_body and update.send_back


def test_an_update_that_needs_the_id(learn):
    def updated(self, held, body):
        return Store.updated(self, held, body) if "id" in body else refuse()

    built = learn(widgets(note=STRING), api(updated=updated))
    assert attributes(built)["id"].in_every_update
    assert not resource(built).operations["update"].whole_body


def test_only_what_an_update_ignores_or_calls_fixed_replaces(learn):
    def updated(self, held, body):
        if "kind" in body:
            refuse(409, "kind cannot be changed")
        if "size" in body:
            refuse(400, "over quota")
        return Store.updated(self, held, {k: v for k, v in body.items() if k != "zone"})

    spec = widgets(note=STRING, zone=STRING, kind=STRING, size=INTEGER)
    found = attributes(learn(spec, api(updated=updated)))
    assert [name for name, attribute in found.items() if attribute.replace] == ["kind", "zone"]


def test_a_read_that_trails_an_update_is_no_reason_to_replace(learn):
    def updated(self, held, body):
        self.stale = [held]
        return Store.updated(self, held, body)

    def answer(self, method, path, query, body):
        if method == "GET" and self.stale and path in self.objects:
            return 200, self.stale.pop()
        return Store.answer(self, method, path, query, body)

    built = learn(widgets(note=STRING), api(stale=(), updated=updated, answer=answer))
    assert not any(attribute.replace for attribute in attributes(built).values())


def test_what_only_an_update_keeps_is_sent_after_the_create(learn):
    server = api(created=lambda _, body: {k: v for k, v in body.items() if k != "note"})
    assert attributes(learn(widgets(note=STRING), server))["note"].carried_by == ("update", "read")


def test_each_way_to_remove_a_value(learn):
    def updated(self, held, body):
        merged = held.get("labels", {}) | (body.get("labels") or {})
        kept = {k: v for k, v in body.items() if v is not None or k == "size"}
        return held | kept | {"labels": {k: v for k, v in merged.items() if v is not None}}

    note = STRING | {"nullable": True}
    spec = widgets(note=note, size=INTEGER, labels=MAP, tags=array(STRING))
    found = attributes(learn(spec, api(updated=updated)))
    assert found["note"].clear == found["tags"].clear == found["labels"].clear == ("empty",)
    assert (found["size"].clear, found["labels"].merges) == (("null",), True)


@pytest.mark.parametrize(
    ("second_create", "seen"),
    [
        ("overwrites", True),
        ("makes a twin", False),
        ((409, "Conflict"), False),
        ((422, "That name is taken"), False),
        ((400, "Over quota"), None),
        ("makes a twin and renames the first", None),
    ],
)
def test_what_a_second_create_under_one_name_does(probe, second_create, seen):
    def create(self, collection, body):
        same = [o for o in self.objects.values() if o["name"] == body.get("name")]
        if same and isinstance(second_create, tuple):
            refuse(*second_create)
        if same and second_create == "overwrites":
            same[0].update(body)
            return same[0]
        if same and "renames" in second_create:
            same[0]["name"] += "-old"
        return Store.create(self, collection, body) if "name" in body else refuse()

    server = api(create=create)
    result = probe(listed(widgets(note=STRING)), server)()
    assert (result.exit_code, server.objects) == (0, {})
    assert result.seen["settings"]["POST /widgets"].get("create_overwrites") is seen
    wire = resource(result.build()).wire
    assert (wire.create_overwrites, wire.never_overwrites) == (seen is True, seen is False)


@pytest.mark.parametrize(
    ("status", "message", "words"),
    [
        (400, "Widget {} does not exist in account Acme", ("does not exist in account",)),
        (500, "NoSuchWidget: {}", ("no such widget",)),
        (422, "E1042 ({})", ()),
    ],
)
def test_what_gone_looks_like(learn, status, message, words):
    server = api(missing=lambda _, path: Refusal(status, message.format(path.split("/")[-1])))
    answer = resource(learn(listed(widgets()), server)).wire.gone[0]
    assert (answer.status, answer.words, answer.confirm) == ((status,), words, not words)


KINDS = ("widget", "gadget", "gizmo", "doodad")


def family():
    operations = {}
    for kind in KINDS:
        operations |= crud(f"/{kind}s", ref("Thing")) | {
            f"GET /{kind}s": op(gives=array(ref("Thing")))
        }
    return openapi(
        operations, Thing=obj("name", "note", id=STRING | {"readOnly": True}, size=INTEGER)
    )


class Habitual(Store):
    def created(self, body):
        return {"size": 0} | body

    def updated(self, held, body):
        return {"size": 0} | {k: v for k, v in body.items() if v is not None} | {"id": held["id"]}

    def wrapped(self, body):
        return {"data": body}

    def missing(self, path):
        return Refusal(400, "No such thing")


@pytest.mark.parametrize(("probed", "carries"), [(3, True), (2, False)])
def test_a_habit_of_three_resources_is_a_guess_for_the_rest(probe, cli, probed, carries):
    names = [word for kind in KINDS[:probed] for word in ("--resource", kind)]
    built = probe(family(), Habitual())(*names).build()
    other, size = resource(built, "doodad"), attributes(built, "doodad")["size"]
    assert (other.operations["read"].response_envelope == ("data",)) is carries
    assert other.operations["update"].whole_body is carries
    assert size.flag == ("optional_computed" if carries else "optional")
    assert size.certainty == "guessed"
    assert ("A guess: each" in cli("explain", "doodad", "-c", "config.yaml").stdout) is carries
    assert all(answer.status != (400,) for answer in other.wire.gone)


def test_one_exception_ends_a_habit_and_the_config_overrules_what_was_seen(probe):
    class Mixed(Habitual):
        def answer(self, method, path, query, body):
            status, found = super().answer(method, path, query, body)
            return status, found["data"] if found and path.startswith("/doodads") else found

    assert "response_envelope" not in probe(family(), Mixed())().seen["habits"]
    built = probe(family(), Mixed(), resources={"widget": {"whole_body": False}})(
        "--dry-run"
    ).build()
    assert not resource(built).operations["update"].whole_body
    assert resource(built, "gadget").operations["update"].whole_body
