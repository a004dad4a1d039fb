"""What the spec or the API's answer reveals needs no config, and the rest has a key."""

import json
import ssl
import time

import pytest

import tofu
from mock_api import MockApi
from wayward import it, refusal, serve_list, workspace

pytestmark = pytest.mark.targets


@pytest.fixture
def space(tmp_path_factory, api):
    return workspace(tmp_path_factory.getbasetemp(), api)


@pytest.mark.parametrize(
    "answer", [(403, {"message": "denied"}), (400, {"errors": ["ItemDoesNotExist"]})], ids=str
)
def test_a_refused_read_means_gone_only_if_the_list_agrees(space, api, answer):
    api.objects["/items/other"] = {"id": "other"}
    serve_list(api, "/items")
    space.settle(it("item"))
    api.on("GET", answer, path="/items/1")
    assert "still lists it" in refusal(space)
    del api.objects["/items/1"]
    assert space.pending() == {"odd_item.it": "create"}
    api.objects.clear()
    assert bool(space.outcome("plan").errors) == (answer[0] == 403), "it may see nothing at all"


def test_a_409_is_waited_out_if_it_says_busy_and_not_if_the_name_is_taken(space, api):
    api.on("POST", (409, {"message": "This name already exists. Try again."}), times=1)
    assert "already exists" in refusal(space, it("item"))
    api.on("POST", (409, {"code": "OperationInProgress"}), times=2)
    space.settle(it("item"))
    assert len(api.sent("POST")) == 4
    api.on("DELETE", (409, {"code": "OperationInProgress"}))
    space.settle(it("item", 'timeouts { delete = "1s" }'))
    (error,) = space.apply("-destroy")
    assert "OperationInProgress" in error and "timeouts" in error


def test_a_403_is_waited_out_only_if_a_rate_limit_has_run_out(space, api):
    limit = {"X-RateLimit-Remaining": 5, "X-RateLimit-Reset": int(time.time())}
    api.on("POST", (403, None, limit), times=1)
    assert "403" in refusal(space, it("item"))
    api.on("POST", (403, None, limit | {"X-RateLimit-Remaining": 0}), times=1)
    space.settle(it("item"))


def test_an_id_that_never_comes_is_found_in_the_list_and_is_not_a_namesakes(space, api):
    api.objects["/zones/old"] = {"id": "old", "name": "a"}
    serve_list(api, "/zones")
    api.on("POST", (204, None), times=1)
    assert "its id is not known" in refusal(space, it("zone"))
    api.on("POST", lambda request: api.usual(request) and (200, b"OK"))
    space.settle(it("zone"))
    assert space.state("odd_zone.it")["id"] == "1"


def test_a_job_that_the_body_names(space, api):
    api.on("POST", (202, {"task": {"uid": "t"}}), times=1)
    api.on("GET", (200, {"phase": "FAULTED", "error": "no room"}), path="/tasks/t", times=1)
    assert "no room" in refusal(space, it("volume"))
    api.on("POST", lambda request: api.usual(request) and (202, {"task": {"uid": "t"}}))
    api.on("GET", (200, {"phase": "ENQUEUED"}), path="/tasks/t", times=1)
    api.on("GET", (200, {"phase": "FINISHED", "output": {"volumeId": "1"}}), path="/tasks/t")
    space.settle(it("volume"))
    assert space.state("odd_volume.it")["id"] == "1"


def test_an_attachment_that_goes_in_arrays(space, api):
    links = [{"id": "theirs", "name": "t"}]
    api.on("GET", lambda _: (200, links))
    api.on("POST", lambda request: (204, links.extend(request.body)))
    api.on("DELETE", lambda request: (204, links.remove(*request.body)))
    space.settle(it("link", 'item = "top"', 'id = "mine"'))
    assert space.apply("-destroy") == []
    assert links == [{"id": "theirs", "name": "t"}]
    assert "exists already" in refusal(space, it("link", 'item = "top"', 'id = "theirs"'))


PROBE = (
    'due = "2031-05-01T09:00:00+02:00"',
    'every = "90m"',
    "rule = jsonencode({ b = 1, a = 2 })",
    'zones = ["z", "a"]',
)


def test_values_compare_by_meaning_even_after_an_import(space, api):
    respelt = {"due": "2031-05-01T07:00:00.000Z", "every": "PT1H30M", "rule": '{"b": 1, "a": 2}'}
    api.show = lambda held: {"used_slots": 0} | held | respelt
    space.settle(it("probe", *PROBE))
    assert api.only["zones"] == ["z", "a"]
    api.only["used_slots"] = 7
    space.reimport("odd_probe.it", "1")
    assert space.pending() == {}
    respelt["every"] = "PT2H"
    assert space.pending() == {"odd_probe.it": "update"}


def test_a_configuration_generated_from_an_import_changes_nothing(space, api):
    api.objects["/probes/7"] = {"id": "7", "name": "a", "note": "", "tags": {"k": "v"}, "seen": 1}
    space.configure('import {\n to = odd_probe.it\n id = "7"\n provider = odd\n}')
    space.tofu("plan", "-generate-config-out=generated.tf")
    # OpenTofu 1.11 needs `provider` to generate, and then refuses it beside what it generated.
    space.configure('import {\n to = odd_probe.it\n id = "7"\n}')
    assert space.apply() == [] and space.state("odd_probe.it")["tags"] == {"k": "v"}
    assert space.pending() == {} and {r.method for r in api.requests} == {"GET"}


@pytest.mark.parametrize("kind", ["probe", "sensor"])
def test_keys_that_the_server_adds_masks_or_merges(space, api, kind):
    def merge(request):
        tags = api.only["tags"] | request.body["tags"]
        api.only["tags"] = {key: value for key, value in tags.items() if value is not None}
        return 204, None

    api.show = lambda held: held | {"tags": held["tags"] | {"sys": str(time.time()), "key": "****"}}
    api.on("PATCH", merge)
    space.settle(it(kind, 'tags = { key = "hush", old = "x" }'))
    space.settle(it(kind, 'tags = { key = "hush" }'))
    assert api.only["tags"] == {"key": "hush"}


def test_a_computed_value_of_the_wrong_type_is_a_warning(space, api):
    api.show = lambda held: held | {"seen": {"today": 1}}
    space.settle(it("probe"))
    assert "seen should be an integer" in "".join(space.outcome("plan").warnings)


def test_a_removal_that_is_ignored_is_asked_for_in_the_next_way(space, api):
    api.on("PUT", lambda request: (204, api.only.update(request.body)))
    space.settle(it("shelf", 'note = "x"'))
    space.settle(it("shelf"))
    assert api.sent("PUT") == [{"name": "a"}, {"name": "a", "note": ""}]


def test_the_configs_keys_for_the_wire(space, api):
    held = {"id": "1", "size": 5}

    def answer(request):
        assert (request.headers["X-Version"], request.query) == ("2", {"strict": "true"})
        held.update(sent := (request.body or {}).get("doc", {}))
        if colour := sent.get("repaint") or sent.get("colour"):
            held["look"] = {"colour": colour}
        shown = {key: held[key] for key in held.keys() - {"colour", "repaint"}}
        return 200, {"reply": {"code": 0, "doc": shown}}

    api.on("POST", (200, {"reply": {"code": 7}}), times=1)
    assert '"reply.code"' in refusal(space, it("oddity"))
    for method in ("POST", "PATCH", "GET"):
        api.on(method, answer)
    space.settle(it("oddity", 'colour = "red"', "size = 9"))
    space.settle(it("oddity", 'colour = "blue"'))
    assert api.sent("PATCH") == [
        {"kind": "Oddity", "doc": {"name": "a", "repaint": "blue", "size": -1}}
    ]
    api.forget()
    api.on("GET", (200, {"reply": {"code": 4, "text": "It has vanished."}}))
    assert space.pending() == {"odd_oddity.it": "create"}


def test_queries_pages_servers_and_media_types_go_as_the_spec_says(space, api):
    rows = [{"id": str(number)} for number in range(5)]

    def people(request):
        start = int(request.query.get("startIndex", 1)) - 1
        return 200, {"Resources": rows[start : start + 2], "totalResults": 5}

    api.on("GET", people, path="/people")
    api.on("POST", lambda r: (200, rows[r.body.get("offset", 0) :][:2]))
    api.on("GET", lambda r: (200, {"text": r.headers["Accept"]}), path="/storage/files/a/b%20c")
    space.configure("""
        data "odd_people" "all" {
          roles = ["a", "b"]
          where = jsonencode({ city = "x" })
        }
        data "odd_people" "page" { people_count = 2 }
        data "odd_orders" "it" { customer = "c" }
        data "odd_file" "it" { path = "a/b c" }
    """)
    assert space.apply() == []
    lists = ("people.all", "people.page", "orders.it")
    assert [len(space.state(f"data.odd_{name}")["items"]) for name in lists] == [5, 2, 5]
    assert {"roles": "a|b", "where[city]": "x"} in [request.query for request in api.requests]
    assert api.sent("POST")[1] == {"customer": "c", "offset": 2}
    assert space.state("data.odd_file.it")["text"] == "application/vnd.odd.v2+json"


def test_a_login_is_repeated_when_its_token_is_refused(space, api):
    tokens = iter(["token-one", *["token-two"] * 9])
    api.on("POST", lambda _: (200, {"auth": {"key": next(tokens)}}), path="/session")
    api.on("POST", lambda r: api.usual(r) if r.headers["X-Session"] == "token-two" else (401, None))
    space.env.update(ODD_USERNAME="ann", ODD_PASSWORD="hush", ODD_EXTRA_HEADERS='{"X-A": "b"}')
    space.settle(it("item"))
    login, created = {"who": "ann", "password": "hush"}, {"name": "a"}
    assert api.sent("POST")[:4] == [login, created, login, created]
    assert {request.headers["X-A"] for request in api.requests} == {"b"}


def test_a_private_ca_and_a_client_certificate(space, tmp_path):
    options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out pem"
    subject = ("-subj", "/CN=odd", "-addext", "subjectAltName=IP:127.0.0.1")
    tofu.run("openssl", "req", *options.split(), *subject, cwd=tmp_path)
    pem, key = (tmp_path / "pem").read_text(), (tmp_path / "key").read_text()
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cadata=pem)
    tls.load_cert_chain(tmp_path / "pem", tmp_path / "key")
    tls.verify_mode = ssl.CERT_REQUIRED
    with MockApi(tls) as api:
        space.env["ODD_ENDPOINT"] = api.url
        assert "unknown authority" in refusal(space, it("item"))
        space.env["ODD_TLS_CA_CERTIFICATE"] = pem
        assert refusal(space) and api.requests == []
        space.env.update(ODD_TLS_CLIENT_CERTIFICATE=pem, ODD_TLS_CLIENT_KEY=key)
        space.settle(it("item"))


def test_a_refused_default_names_its_key(space, api):
    api.on("POST", (422, {"detail": "billingMode is not valid"}))
    assert "filled_in: billing_mode" in refusal(space, it("plan"))
    assert "filled_in" not in refusal(space, it("plan", 'billing_mode = "legacy"'))


def test_a_value_that_the_read_lacks_is_an_error_with_its_key(space, api):
    api.objects["/items/1"] = {"id": "1", "name": "a", "extra": {"note": "b"}}
    api.on("POST", (201, api.objects["/items/1"]))
    api.on("PATCH", (200, api.objects["/items/1"]))
    error = refusal(space, it("item", 'note = "b"'))
    assert "note is missing" in error and "read_path" in error


def test_undescribed_items_are_paged_by_a_link_in_a_header(space, api):
    pages = {
        None: (200, {"data": [{"a": 1}]}, {"Next-Page": "/blobs?from=b"}),
        "b": (200, {"data": [{"b": 2}]}, {"X-Auth-Token": "/blobs?from=c"}),
    }
    api.on("GET", lambda request: pages[request.query.get("from")], path="/blobs")
    space.settle('data "odd_blobs" "it" {}')
    assert json.loads(space.state("data.odd_blobs.it")["data"]) == [{"a": 1}, {"b": 2}]


def test_a_list_of_strings_keeps_its_key(space, api):
    api.on("GET", lambda request: (200, {"names": ["a", "b"]}), path="/labels")
    space.settle('data "odd_labels" "it" {}')
    assert space.state("data.odd_labels.it")["names"] == ["a", "b"]


def test_a_mask_that_is_an_array_and_clears_only_what_is_sent_as_null(space, api):
    space.settle(it("mask", 'note = "a"', 'colour = "red"'))
    space.settle(it("mask", 'note = "b"'))
    masks = [request.query_text for request in api.requests if request.method == "PATCH"]
    assert masks == ["update_mask=colour&update_mask=note", "update_mask=colour"]
    assert api.only == {"id": "1", "name": "a", "note": "b"}


def test_an_update_gains_what_its_refusal_asks_for_and_nothing_else(space, api):
    def strict(request):
        missing = [key for key in ("name", "id") if key not in request.body]
        return (422, {missing[0]: ["This field is required."]}) if missing else api.usual(request)

    space.settle(it("item", 'note = "a"'))
    api.on("PATCH", strict)
    space.settle(it("item", 'note = "b"'))
    assert api.sent("PATCH")[-1] == {"id": "1", "name": "a", "note": "b"}
    api.forget()
    api.on("PATCH", (422, {"note": "too long for this id"}))
    assert "too long" in refusal(space, it("item", 'note = "c"'))
    assert len(api.sent("PATCH")) == 3


def test_pages_counted_from_zero_inside_a_json_parameter(space, api):
    def charts(request):
        asked = json.loads(request.query["q"])
        assert asked["sort"] == "name"
        rows = [{"name": name} for name in "abc"][asked.get("page", 0) :][:1]
        return 200, {"result": rows, "count": 3}

    api.on("GET", charts, path="/charts")
    space.settle('data "odd_charts" "it" { q = jsonencode({sort = "name"}) }')
    assert [row["name"] for row in space.state("data.odd_charts.it")["items"]] == list("abc")


def test_an_envelope_with_the_id_and_more_beside_it(space, api):
    api.show = lambda held: {"id": held["id"], "title": "Style", "data": held}
    space.settle(it("style", 'note = "a"'))
    api.only["note"] = "changed elsewhere"
    assert space.pending() == {"odd_style.it": "update"}


def test_a_location_that_is_the_collection_is_no_id(space, api):
    def create(request):
        api.usual(request)
        return 201, None, {"Location": "/zones/"}

    serve_list(api, "/zones")
    api.on("POST", create)
    space.settle(it("zone"))
    assert space.state("odd_zone.it")["id"] == "1"


def test_a_secret_beside_the_envelope_stays_in_state(space, api):
    api.on("POST", lambda request: (201, {"badge": api.usual(request)[1], "enrolment": "once"}))
    space.settle(it("badge"))
    assert space.state("odd_badge.it")["enrolment"] == "once"
