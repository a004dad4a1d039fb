"""Each setting for the wire, from a spec that reveals it and from one that only looks alike."""

import pytest

from providergen.findings import InputError
from providergen.model import Answer, Failure, FieldMask, Wire
from small_specs import INTEGER, STRING, array, attributes, crud, obj, op, openapi, resource

BOOLEAN = {"type": "boolean"}
THING = obj("name", "note", id=STRING | {"readOnly": True}, required=["name"])
READ, CREATE, UPDATE = "GET /widgets/{id}", "POST /widgets", "PATCH /widgets/{id}"


def query(name, schema=STRING, **more):
    return {"name": name, "in": "query", "schema": schema} | more


def answering(key, status, description):
    operation = crud("/widgets", THING)[key]
    operation["responses"][status] = {"description": description}
    return {key: operation}


@pytest.fixture
def widget(build):
    def run(operations=None, config=None):
        return resource(build(openapi(crud("/widgets", THING) | (operations or {})), config))

    return run


@pytest.mark.parametrize(("said", "is_gone"), [("No such widget", True), ("Bad request", False)])
def test_a_400_is_gone_only_where_the_spec_says_so(widget, said, is_gone):
    assert (
        Answer((400,), confirm=True) in widget(answering(READ, "400", said)).wire.gone
    ) is is_gone


@pytest.mark.parametrize(
    ("said", "waits"),
    [("The rack is locked", True), ("The name is taken", False), ("Locked or a duplicate", False)],
)
def test_a_409_is_waited_out_only_where_it_can_only_mean_busy(widget, said, waits):
    assert (widget(answering(CREATE, "409", said)).wire.retry != Wire().retry) is waits


def test_a_flag_beside_the_envelope_reports_on_the_call_and_one_inside_does_not(widget):
    beside = widget({READ: op(gives=obj(widget=THING, succeeded=BOOLEAN))})
    assert Failure("succeeded", ("false",)) in beside.wire.error_when
    own = THING | {"properties": THING["properties"] | {"success": BOOLEAN}}
    assert "success" not in {each.field for each in widget({READ: op(gives=own)}).wire.error_when}


def test_an_id_beside_the_envelope(widget):
    reply = obj("widgetId", "message")
    assert "$.widgetId" in widget({CREATE: op(THING, reply, "201")}).wire.id_from
    assert widget().wire.id_from == Wire().id_from


@pytest.mark.parametrize(("holder", "envelope"), [("result", ("result",)), ("author", ())])
def test_only_a_wrapper_is_an_envelope_beside_an_id(widget, holder, envelope):
    shown = obj("id", "title", **{holder: obj("name", "uuid")})
    sent = obj("name")
    found = widget({CREATE: op(sent, shown, "201"), READ: op(gives=shown), UPDATE: op(sent)})
    assert found.operations["read"].response_envelope == envelope
    assert found.identity == ("id",)


@pytest.mark.parametrize(("holder", "is_tried"), [("result", True), ("owner", False)])
def test_an_id_that_the_spec_omits_may_be_in_a_wrapper(build, holder, is_tried):
    body = obj(**{holder: obj("colour")}, rights=obj("read"))
    (found,) = build(openapi(crud("/widgets", body))).model.resources
    assert (f"$.{holder}.id" in found.wire.id_from) == is_tried


@pytest.mark.parametrize(
    ("summary", "overwrites"), [("Create or replace a widget", True), ("Create a widget", False)]
)
def test_a_post_that_says_that_it_also_updates(widget, summary, overwrites):
    found = widget({CREATE: op(THING, THING, "201", summary=summary)})
    assert found.wire.create_overwrites is overwrites


def test_a_field_mask_is_no_attribute(widget):
    found = widget({UPDATE: op(THING, THING, parameters=[query("update_mask")])})
    assert found.operations["update"].field_mask == FieldMask("update_mask")
    assert "update_mask" not in {attribute.name for attribute in found.attributes}
    assert widget().operations["update"].field_mask is None


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ([query("first", INTEGER), query("max", INTEGER)], ("offset", "first")),
        ([query("startAt", INTEGER), query("maxResults", INTEGER)], ("offset", "startAt")),
        ([query("startIndex", INTEGER | {"default": 1})], ("offset_from_one", "startIndex")),
        ([query("continue"), query("limit", INTEGER)], ("cursor", "continue")),
        ([query("page", INTEGER | {"default": 0})], ("page_from_zero", "page")),
        ([query("start", INTEGER, description="A Unix time."), query("limit", INTEGER)], ("", "")),
    ],
)
def test_paging(widget, parameters, expected):
    paging = widget({"GET /widgets": op(gives=array(THING), parameters=parameters)}).listing.paging
    assert (paging.style, paging.parameter) == expected


@pytest.mark.parametrize(
    ("page", "is_list"),
    [
        (obj(hits=array(THING), totalHits=INTEGER, pageInfo=obj("endCursor")), True),
        (obj("currency", "payer", lines=array(THING), total=INTEGER), False),
    ],
)
def test_a_page_is_known_by_its_paging_members(build, page, is_list):
    config = {"data_sources": {"it": {"read": {"path": "/report", "method": "GET"}}}}
    (source,) = build(openapi({"GET /report": op(gives=page)}), config).model.data_sources
    assert source.operations["read"].returns_list is is_list


def test_an_envelope_that_the_spec_omits_may_share_its_name_with_a_field(widget):
    free = {"type": "object"}
    operations = {
        CREATE: op(obj(body=free, options=free)),
        READ: op(gives=obj(body=free, meta=free)),
    }
    found = widget(operations, {"api": {"response_envelope": "body"}})
    assert found.operations["read"].response_envelope == ("body",)
    assert "read" in next(a for a in found.attributes if a.name == "body").carried_by


@pytest.mark.parametrize(
    ("name", "schema", "meaning"),
    [
        ("due", STRING | {"format": "date-time"}, "timestamp"),
        ("lease_ttl", STRING, "duration"),
        ("policy", STRING | {"description": "The policy, as JSON."}, "json"),
        ("interval", STRING | {"enum": ["daily", "weekly"]}, ""),
        ("title", STRING, ""),
    ],
)
def test_what_compares_by_meaning(build, name, schema, meaning):
    spec = openapi(crud("/widgets", THING | {"properties": THING["properties"] | {name: schema}}))
    assert attributes(build(spec))[name].compare_as == meaning


def test_the_most_particular_entry_of_the_config_wins(widget):
    read = {"path": "/widgets/{id}", "method": "GET", "headers": {"X-A": "call"}}
    config = {
        "api": {"headers": {"X-A": "api", "X-B": "api", "X-C": "api"}, "gone": {"status": 400}},
        "resources": {"widget": {"headers": {"X-A": "resource", "X-B": "resource"}, "read": read}},
    }
    found = widget(config=config)
    assert found.operations["read"].headers == {"X-A": "call", "X-B": "resource", "X-C": "api"}
    assert found.operations["delete"].headers["X-A"] == "resource"
    assert found.wire.gone == (Answer((400,)), *Wire().gone)


def test_an_answer_that_is_already_known_is_listed_once(widget):
    config = {"api": {"gone": {"status": 403, "confirm": True}}}
    assert widget(config=config).wire.gone == Wire().gone


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("gone: {stauts: 400}", 'Did you mean "status"'),
        ("paging: {style: pages}", "page_from_zero"),
        ("match_by: nmae", "nmae"),
        ("filled_in: [ntoe]", "ntoe"),
        ("updates: [{path: /nowhere, method: POST}]", "/nowhere"),
        ("schema: {attributes: {overrides: {note: {wire_names: {delete: x}}}}}", "wire_names"),
    ],
)
def test_a_mistake_is_named_with_its_line(widget, keys, message):
    with pytest.raises(InputError) as refusal:
        widget(config=f"resources:\n  widget:\n    {keys}\n")
    assert "config.yaml:3" in str(refusal.value) and message in str(refusal.value)


def test_explain_and_diff_show_a_setting_without_being_told_of_it(cli, save):
    spec = save(openapi(crud("/widgets", THING)))
    config = save("api: {lag_seconds: 90}\n", "config.yaml")
    assert "lag_seconds" in cli("explain", spec, "widget", "-c", config).stdout
    cli("generate", spec, "-o", "old", "--target", "model")
    cli("generate", spec, "-o", "new", "--target", "model", "-c", config)
    assert "for a write to show was 30, and is now 90" in cli("diff", "old", "new").stdout
