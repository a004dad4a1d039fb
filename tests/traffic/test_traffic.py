"""`observe` and the rules that read its file, on recordings that are written out here."""

import base64
import json
import shutil
import tracemalloc

import pytest
import yaml

import providergen
from conftest import ROOT
from providergen.traffic.har import read_har
from small_specs import INTEGER, STRING, array, attributes, crud, obj, op, openapi, ref, widgets

BASE = "https://staging.example.com/gateway/v2"
OBSERVE = ("observe", "-c", "config.yaml", "--traffic", "calls.har", "-o", "seen.yaml", "-v")


def call(method, path, sent=None, returned=None, status=200, base=BASE, headers=()):
    request = {"method": method, "url": base + path, "headers": []}
    if sent is not None:
        request["postData"] = {"mimeType": "application/json", "text": json.dumps(sent)}
    content = {} if returned is None else {"text": json.dumps(returned)}
    listed = [{"name": name, "value": value} for name, value in dict(headers).items()]
    return {
        "request": request,
        "response": {"status": status, "content": content, "headers": listed},
    }


def life(sent, shown, id="w1"):
    """A create, and a read."""
    shown = {"id": id, "name": "n"} | shown
    return [
        call("POST", "/widgets", {"name": "n"} | sent, shown, 201),
        call("GET", f"/widgets/{id}", returned=shown),
    ]


def har(entries):
    return json.dumps({"log": {"entries": entries}})


@pytest.fixture
def observe(save, cli, tmp_path):
    def run(spec, entries):
        save(spec)
        save({"spec": "spec.yaml", "observations": "seen.yaml"}, "config.yaml")
        content = entries if isinstance(entries, bytes) else har(entries).encode()
        (tmp_path / "calls.har").write_bytes(content)
        result = cli(*OBSERVE)
        if result.exit_code == 0:
            result.text = (tmp_path / "seen.yaml").read_text()
            result.seen = yaml.safe_load(result.text)
            result.facts = result.seen["resources"].get("POST /widgets")
            result.attributes = attributes(providergen.build(config=tmp_path / "config.yaml"))
        return result

    return run


@pytest.mark.parametrize(
    ("schema", "sent", "shown", "facts", "flag"),
    [
        (STRING, "a", "a", ["accepted"], "optional"),
        (STRING, None, "eu", ["filled_in", "omitted"], "optional_computed"),
        (STRING, None, "", ["left_empty", "omitted"], "optional"),
        (STRING | {"default": "x"}, None, None, ["left_empty", "omitted"], "optional"),
        (INTEGER | {"default": 0}, None, 0, ["filled_with_zero", "omitted"], "optional_computed"),
        (STRING, "mine", "theirs", ["ignored"], "computed"),
        (STRING, "#FF0000", "ff0000", ["accepted", "normalised"], "optional"),
        (STRING, "2030-01-01T01:00:00+01:00", "2030-01-01T00:00:00Z", ["accepted"], "optional"),
        (STRING, '{"a": 1, "b": 2}', '{"b":2,"a":1}', ["accepted"], "optional"),
        (array(STRING), ["a", "b"], ["b", "a"], ["accepted", "normalised"], "optional"),
        (STRING, "hush", None, ["never_returned"], "optional"),
        (STRING, "hush", "********", ["never_returned"], "optional"),
        (STRING, "hush", "[FILTERED]", ["never_returned"], "optional"),
    ],
)
def test_what_a_create_shows(observe, schema, sent, shown, facts, flag):
    given = {} if sent is None else {"field": sent}
    result = observe(widgets(field=schema), life(given, {"field": shown}))
    assert result.facts["/field"] == facts
    assert result.attributes["field"].flag == flag


def test_a_respelt_duration_stays_optional_and_a_longer_word_is_another_value(cli, tmp_path):
    case = ROOT / "tests/faults/56-recorded-duration"
    for suffix in (".yaml", ".config.yaml"):
        shutil.copy(case.with_name(case.name + suffix), tmp_path)
    config = f"{case.name}.config.yaml"
    cli("observe", "-c", config, "--traffic", f"{case}.har", "-o", "observations.yaml")
    built = providergen.build(config=tmp_path / config)
    assert attributes(built, "lease")["ttl"].flag == "optional"
    assert built.observations.facts("POST /leases", ["mode"]) == {"ignored"}


def test_the_same_holds_in_other_spellings(observe):
    sent = {"keepFor": "PT90M", "access": "Restricted"}
    entries = life(sent, {"keepFor": "01:30:00", "access": "unrestricted"})
    result = observe(widgets(keepFor=STRING, access=STRING), entries)
    assert result.attributes["keep_for"].flag == "optional"
    assert result.facts["/access"] == ["ignored"]


def test_a_create_without_a_required_field_makes_it_optional_and_cites_the_file(observe, tmp_path):
    spec = widgets(tier=STRING)
    spec["components"]["schemas"]["Widget"]["required"].append("tier")
    result = observe(spec, life({}, {"tier": "free"}))
    assert "widget.tier: required -> optional_computed" in result.stdout
    assert "POST /widgets succeeded, though tier broke `required`" in result.stderr
    reason = next(r for r in result.attributes["tier"].reasons if r.rule == "seen_omitted")
    file, line = providergen.build(config=tmp_path / "config.yaml").position(reason)
    assert (file, result.text.splitlines()[line - 1].split(":")[0]) == (
        str(tmp_path / "seen.yaml"),
        "    /tier",
    )


def test_a_value_that_is_kept_once_is_not_ignored(observe):
    entries = life({"mode": "odd"}, {"mode": "usual"}) + life({"mode": "b"}, {"mode": "b"}, "w2")
    assert observe(widgets(mode=STRING), entries).facts["/mode"] == ["accepted"]


def test_sending_what_the_server_would_choose_shows_nothing(observe):
    entries = life({}, {"state": "on"}) + life({"state": "on"}, {"state": "on"}, "w2")
    assert observe(widgets(state=STRING), entries).facts["/state"] == ["filled_in", "omitted"]


def test_an_input_of_a_request_schema_stays_settable_when_it_is_ignored(observe):
    operations = crud("/widgets", obj("id", "name", "mode"))
    operations["POST /widgets"] = op(obj("name", "mode"), obj("id", "name", "mode"), "201")
    result = observe(openapi(operations), life({"mode": "write"}, {"mode": "none"}))
    assert result.attributes["mode"].flag == "optional"
    assert "widget.mode: a create sent one value, and an unrelated one came back" in result.stdout


@pytest.mark.parametrize("as_patch", [False, True])
def test_an_update_shows_what_can_change(observe, as_patch):
    spec, wanted = widgets(zone=STRING, size=STRING), {"zone": "south", "size": "large"}
    sent = wanted
    if as_patch:
        steps = array(obj("op", "path", value={}))
        spec["paths"]["/widgets/{id}"]["patch"] = op(steps, ref("Widget"))
        sent = [{"op": "replace", "path": f"/{k}", "value": v} for k, v in wanted.items()]
    first, after = {"zone": "north", "size": "small"}, {"zone": "north", "size": "large"}
    updating = [call("PATCH", "/widgets/w1", sent, after), call("GET", "/widgets/w1", None, after)]
    result = observe(spec, life(first, first) + updating)
    assert result.facts["/size"] == ["accepted", "updated"]
    assert result.facts["/zone"] == ["accepted", "update_ignored"]
    assert (result.attributes["zone"].replace, result.attributes["size"].replace) == (True, False)


def test_a_read_after_some_other_write_is_not_laid_to_the_create(observe):
    spec = widgets(note=STRING)
    spec["paths"]["/widgets/{id}/annotate"] = {"post": op()}
    later = [call("POST", "/widgets/w1/annotate"), call("GET", "/widgets/w1", None, {"note": "x"})]
    assert observe(spec, life({}, {}) + later).facts["/note"] == ["left_empty", "omitted"]


def test_a_create_is_joined_to_its_read_by_the_location_header(observe):
    entries = [
        call("POST", "/widgets", {"name": "n"}, None, 201, headers={"Location": "/widgets/7"}),
        call("GET", "/widgets/8", returned={"id": "8", "tier": "", "zone": "far"}),
        call("GET", "/widgets/7", returned={"id": "7", "tier": "free", "zone": ""}),
    ]
    facts = observe(widgets(tier=STRING, zone=STRING), entries).facts
    assert (facts["/tier"][0], facts["/zone"][0]) == ("filled_in", "left_empty")


def test_members_of_reordered_lists_and_of_maps_are_followed(observe):
    rule = obj("port", "action")
    spec = widgets(rules=array(rule), named={"type": "object", "additionalProperties": rule})
    sent = {"rules": [{"port": "80"}, {"port": "22"}], "named": {"k": {"port": "1"}}}
    filled = [{"port": port, "action": "allow"} for port in ("22", "80")]
    facts = observe(spec, life(sent, {"rules": filled, "named": sent["named"]})).facts
    assert facts["/rules/port"] == facts["/named/port"] == ["accepted"]
    assert facts["/rules/action"] == ["filled_in", "omitted"]


def test_departures_from_the_spec_are_reported(observe):
    spec = widgets(state=STRING | {"enum": ["on"]}, size=INTEGER, part=obj("a", required=["a"]))
    shown = {"state": "limbo", "size": "big", "part": {}, "billingTier": 3}
    result = observe(spec, life({}, shown))
    assert result.seen["responses"]["GET /widgets/{id}"] == {
        "/billingTier": ["undeclared"],
        "/part/a": ["missing"],
        "/size": ["wrong_type"],
        "/state": ["outside_enum"],
    }
    assert "the spec lacks:\n  GET /widgets/{id}: billingTier" in result.stdout


def test_no_recorded_value_reaches_any_output(observe, cli, tmp_path):
    numbers = {"type": "object", "additionalProperties": INTEGER}
    spec = widgets(
        limits=numbers,
        members={"type": "object", "additionalProperties": obj("role")},
        state=STRING | {"enum": ["on"]},
        code=STRING | {"pattern": "^[0-9]+$"},
        byUser=obj("total"),
        mixed=obj("total"),
        free={"type": "object"},
    )
    spec["paths"]["/widgets/{id}"]["get"]["parameters"] = [
        {"name": "id", "in": "path", "required": True, "schema": INTEGER}
    ]
    body = {
        "name": "canarya",
        "limits": {"canaryb": "canaryc"},
        "members": {"canaryd": {"role": 5, "extra": "canarye"}},
        "state": "canaryf",
        "code": "canaryg",
        "byUser": {"canaryh": 1},
        "mixed": {"total": "1", "canarya": 1, "canary@example.com": 2, "tok_CANARY93kf": 3},
        "free": {"canaryi": {"canaryj": 1}},
    }
    entries = [
        *life(body, body, id="canaryk"),
        call("GET", "/canaryl?key=canarym", returned={"canaryn": 1}),
        call("GET", "/widgets/x?key=canaryo", None, {"message": "canaryp"}, 404),
        call("GET", "/", base="https://canaryq:canaryr@[canarys"),
    ]
    result = observe(spec, entries)
    generated = cli("generate", "-c", "config.yaml", "-v")
    files = "".join(p.read_text() for p in (tmp_path / "out").rglob("*") if p.is_file())
    assert "/byUser/*: [undeclared]" in result.text
    assert "/members/extra: [undeclared]" in result.text
    assert "limits broke `type`" in result.stderr
    for text in (result.output, result.text, generated.output, files):
        assert "canary" not in text.lower()
        assert "staging.example" not in text


def in_base64(entries):
    for entry in entries:
        content = entry["response"]["content"]
        content |= {
            "text": base64.b64encode(content["text"].encode()).decode(),
            "encoding": "base64",
        }
    return entries


def by_time_of_ending(entries):
    for second, entry in enumerate(entries):
        entry["startedDateTime"] = f"2030-01-01T00:00:0{second}.000Z"
    return entries[::-1]


NOISE = [
    call("OPTIONS", "/widgets", status=204),
    call("GET", "/app.js", base="https://cdn.example.com"),
    call(
        "POST", "/widgets", {"name": "n"}, {"tier": "", "id": "w1"}, base="https://ads.example.com"
    ),
    call("POST", "/widgets", {"tier": "gold"}, {"message": "no name"}, 422),
    call("POST", "/widgets", {"tier": "gold"}, status=0),
    {"request": None, "response": {"status": "lost"}},
    None,
]


@pytest.mark.parametrize(
    "saved",
    [
        lambda entries: har(entries).encode("utf-8-sig"),
        lambda entries: har(entries).encode("utf-16"),
        lambda entries: har([{"comment": "\udc00", "time": 10**30}, *entries]).encode(),
        in_base64,
        by_time_of_ending,
        lambda entries: NOISE + entries,
        lambda entries: har(entries).replace(BASE, "http://localhost:8080").encode(),
    ],
)
def test_recordings_as_tools_save_them_give_the_same_file(observe, saved):
    def entries():
        return life({"note": "Zoë"}, {"note": "Zoë", "tier": "free"})

    spec = widgets(note=STRING, tier=STRING, zone=STRING)
    clean = observe(spec, entries())
    assert clean.facts["/zone"] == ["left_empty", "omitted"]
    assert observe(spec, saved(entries())).text == clean.text


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"log": {"entries": [{"canary": "', "calls.har: this is not JSON, or is cut short"),
        (b"PK\x03\x04\xffcanary", "unpack it if it is compressed"),
        pytest.param(b"[" * 100_000, "nested over 1,000 levels deep", id="deep"),
        (b'["canary"]', "this has no `log.entries`"),
        (har([call("GET", "/canary")]).encode(), "none of its 1 calls is an operation"),
    ],
)
def test_an_unusable_recording_is_refused_without_quoting_it(observe, tmp_path, content, message):
    result = observe(widgets(), content)
    assert (result.exit_code, "canary" in result.output) == (2, False)
    assert message in result.stderr
    assert not (tmp_path / "seen.yaml").exists()


def test_a_recording_is_never_held_whole(tmp_path):
    image = call("GET", "/logo.png")
    image["response"]["content"] = {"encoding": "base64", "text": "iVBO" * 50_000}
    file = tmp_path / "calls.har"
    file.write_text(har([image] * 200))
    tracemalloc.start()
    try:
        assert len(read_har(str(file))) == 200
        assert tracemalloc.get_traced_memory()[1] < file.stat().st_size / 4
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("shift", range(12))
def test_escapes_survive_wherever_a_read_ends(tmp_path, shift):
    note = "a" * (2**20 - 400 + shift) + "😀" * 100
    entry = call("POST", "/widgets", {"note": "😀"})
    entry["response"]["content"]["text"] = json.dumps({"note": note}, ensure_ascii=False)
    (tmp_path / "calls.har").write_text(har([entry]))
    (read,) = read_har(str(tmp_path / "calls.har"))
    assert (read.sent, read.returned == {"note": note}) == ({"note": "😀"}, True)


def test_a_recording_without_content_says_so(observe):
    result = observe(widgets(), [call("POST", "/widgets", {"name": "n"}, None, 201)])
    assert "1 of 1 responses have no JSON body" in result.stderr


def test_several_recordings_may_follow_one_option(observe, cli, save, tmp_path):
    observe(widgets(tier=STRING), life({}, {"tier": "free"}))
    save(har(life({"tier": "gold"}, {"tier": "gold"}, "w2")), "more.har")
    assert cli(*OBSERVE[:5], "more.har", *OBSERVE[5:]).exit_code == 0
    assert "/tier: [accepted, filled_in, omitted]" in (tmp_path / "seen.yaml").read_text()


@pytest.mark.parametrize("file", ["calls.har", "spec.yaml", "config.yaml"])
def test_no_other_file_is_overwritten(observe, cli, tmp_path, file):
    observe(widgets(), life({}, {}))
    before = (tmp_path / file).read_bytes()
    result = cli(*OBSERVE[:5], "-o", file)
    assert (result.exit_code, (tmp_path / file).read_bytes()) == (2, before)


def test_a_very_deep_body_is_read_as_far_as_attributes_go(observe):
    deep = json.loads("[" * 600 + "1" + "]" * 600)
    result = observe(widgets(data={}), life({"data": deep}, {"data": deep}))
    assert result.facts["/data"] == ["accepted"]


@pytest.mark.parametrize("recorded", ["/%C3%BC%20x", "/%c3%bc%20x", "/ü x"])
def test_a_path_matches_however_it_is_escaped(observe, recorded):
    spec = openapi(crud("/ü x/v1/widgets", obj("id", "name")))
    path = f"{recorded}/v1/widgets"
    result = observe(spec, [call("POST", path, {"name": "n"}, {"id": "1", "name": "n"}, 201)])
    assert result.seen["resources"]["POST /ü x/v1/widgets"]["/name"] == ["accepted"]


def test_a_request_whose_body_is_cut_short_is_counted(observe):
    entries = life({}, {})
    entries[0]["request"]["postData"]["text"] = '{"name": "n'
    assert "1 of 1 requests have no JSON body" in observe(widgets(), entries).stderr


def test_a_status_written_with_a_point_is_that_status(observe):
    made = call("POST", "/widgets", {"name": "n"}, {"id": "w1", "name": "n"}, 201.0)
    assert observe(widgets(), [made]).facts["/name"] == ["accepted"]


def shown(**fields):
    return {"id": "w1", "name": "n"} | fields


def read(**fields):
    return call("GET", "/widgets/w1", returned=shown(**fields))


@pytest.mark.parametrize(
    ("entries", "settings"),
    [
        (
            [
                call("POST", "/widgets", {"name": "n"}, {"result": shown()}, 201),
                call("GET", "/widgets/w1", returned={"result": shown(note="x"), "took": 3}),
            ],
            {"response_envelope": ["result"]},
        ),
        (life({"size": 7}, {"quota": {"most": 7}}), {"/size": {"may_be_absent": True}}),
        (life({"size": 7}, {"quota": {"size": 7}}), {"/size": {"read_path": ["quota", "size"]}}),
        (
            life({"size": 7}, {"quota": {"size": 7}})
            + life({"size": 8}, {"quota": {"size": 8}}, "w2"),
            {"/size": {"read_path": ["quota", "size"]}},
        ),
        (life({"tags": ["a"]}, {"tags": ["own", "a"]}), {"/tags": {"server_adds": True}}),
        (
            [
                *life({"note": "x"}, {"note": "x"}),
                call("PATCH", "/widgets/w1", {"size": 1}),
                read(),
            ],
            {"whole_body": True},
        ),
        (
            [
                *life({"note": "x"}, {"note": "x"}),
                call("PATCH", "/widgets/w1", {"note": ""}),
                read(note=""),
            ],
            {"whole_body": False, "/note": {"clear": ["empty"]}},
        ),
        (
            [
                *life({}, {}),
                call("DELETE", "/widgets/w1", status=204),
                call("GET", "/widgets/w1", returned={"why": 'Unknown widget "w1"'}, status=422),
            ],
            {"gone": [{"status": [422], "words": ["unknown widget"]}]},
        ),
        ([*life({}, {}), call("GET", "/widgets/w1", returned="Unknown widget", status=422)], None),
        (life({}, {}) + life({}, {}), {"create_overwrites": True}),
        ([*life({}, {}), call("DELETE", "/widgets/w1", status=204), *life({}, {})], None),
    ],
)
def test_the_settings_that_a_recording_shows(observe, entries, settings):
    quota = obj(size=INTEGER, most=INTEGER) | {"readOnly": True}
    result = observe(widgets(note=STRING, size=INTEGER, tags=array(STRING), quota=quota), entries)
    assert result.seen["settings"].get("POST /widgets") == settings


def test_a_refused_create_and_its_retry_show_what_is_required(observe):
    refused = call("POST", "/widgets", {"name": "n"}, status=400)
    spec, sent = widgets(zone=STRING, note=STRING), {"zone": "a"}
    assert observe(spec, [refused, *life(sent, sent)]).attributes["zone"].flag == "required"
    renamed = [refused, *life(sent | {"name": "m"}, sent)]
    assert observe(spec, renamed).attributes["zone"].flag == "optional"
    renamed[0] = call("POST", "/widgets", {"name": "n"}, {"error": "Zone is missing"}, 400)
    assert observe(spec, renamed).attributes["zone"].flag == "required"
    sent |= {"note": "b"}
    assert observe(spec, [refused, *life(sent, sent)]).attributes["zone"].flag == "optional"


def test_what_the_probe_found_is_kept(observe, save):
    probed = {"POST /gadgets": [{"name": "least", "calls": [], "shows": {}}]}
    facts = {"POST /gadgets": {"/a": ["omitted"]}, "POST /others": {"/a": ["omitted"]}}
    save({"format": 2, "resources": facts, "experiments": probed}, "seen.yaml")
    assert list(observe(widgets(), life({}, {})).seen["resources"]) == [
        "POST /gadgets",
        "POST /widgets",
    ]


FIELDS = [("tag", "a"), ("tag", "b"), ("name", "n")]
PARTS = "".join(
    f'--x\r\nContent-Disposition: form-data; name="{name}"\r\n\r\n{value}\r\n'
    for name, value in FIELDS
)


@pytest.mark.parametrize(
    "posted",
    [
        {"params": [{"name": name, "value": value} for name, value in FIELDS]},
        {"mimeType": "multipart/form-data; boundary=x", "text": f"{PARTS}--x--\r\n"},
    ],
)
def test_a_form_is_read_whole_and_so_is_a_redirect(tmp_path, posted):
    entry = call("POST", "/widgets", status=303)
    entry["request"]["postData"], entry["response"]["redirectURL"] = posted, "/widgets/1"
    (tmp_path / "calls.har").write_text(har([entry]))
    (read,) = read_har(str(tmp_path / "calls.har"))
    assert (read.sent, read.location) == ({"tag": ["a", "b"], "name": "n"}, "/widgets/1")


def test_a_change_settles_a_member_of_an_object_that_the_update_leaves_free_form(observe):
    widget = obj("name", id=STRING, data=obj("note", "mode"))
    operations = crud("/widgets", widget) | {"PATCH /widgets/{id}": op(obj(data={}), widget)}
    before, after = ({"data": {"note": text}} for text in ("old", "new"))
    shown = {"id": "w1", "name": "n"} | after
    update = [call("PATCH", "/widgets/w1", after, shown), call("GET", "/widgets/w1", None, shown)]
    found = observe(openapi(operations), life(before, before) + update).attributes
    assert ["replace" in found[f"data.{name}"].guesses for name in ("note", "mode")] == [
        False,
        True,
    ]
