"""The API that `verify` runs against, called over HTTP as a provider would call it."""

from contextlib import ExitStack

import httpx
import pytest

from providergen.traffic.conformance import Conformance
from providergen.verify.stand_in.api import StandIn
from providergen.verify.stand_in.server import serving
from providergen.verify.verified_resource import VerifiedResource
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref, widgets

LABELS = {"type": "object", "additionalProperties": STRING}


@pytest.fixture
def serve(build):
    with ExitStack() as stack:

        def start(spec, config=None):
            built = build(spec, config)
            (choice,) = built.choices("resources")
            subject = VerifiedResource(built.model.resources[0], built.fields(choice))
            url = stack.enter_context(serving(StandIn([subject], Conformance(built.api))))
            return stack.enter_context(httpx.Client(base_url=url, trust_env=False))

        yield start


def create(api, **body):
    made = api.post("/widgets", json={"name": "n"} | body).raise_for_status().json()
    return f"/widgets/{made['id']}"


@pytest.mark.parametrize("version", ["3.0.3", "3.1.0"])
def test_it_assigns_ids_applies_defaults_and_omits_what_is_empty_or_write_only(serve, version):
    key = STRING | {"writeOnly": True}
    spec = widgets(version, size=INTEGER | {"default": 3}, tags=array(STRING), key=key, note=STRING)
    spec["components"]["schemas"]["Widget"]["required"] += ["id", "undefined"]
    api = serve(spec)
    first, second = create(api, tags=[], key="k", unknown=1), create(api)
    assert first != second
    assert api.get(first).json() == {"id": first.rpartition("/")[2], "name": "n", "size": 3}
    assert (api.delete(first).status_code, api.get(first).status_code) == (204, 404)
    assert api.get(second).status_code == 200


@pytest.mark.parametrize(
    "body", [{}, {"name": 5}, {"name": "n", "size": 0}, {"name": "n", "part": {"b": "x"}}]
)
def test_it_refuses_what_the_spec_does_whatever_the_flags_say(serve, body):
    spec = widgets(size=INTEGER | {"minimum": 1}, part=obj("a", "b", required=["a"]))
    overrides = {path: {"flag": "optional"} for path in ("name", "part.a")}
    config = {"resources": {"widget": {"schema": {"attributes": {"overrides": overrides}}}}}
    assert serve(spec, config).post("/widgets", json=body).status_code == 400


def test_location_names_the_object_even_where_only_a_list_is_read(serve):
    created = op(obj("name"), status="201")
    created["responses"]["201"]["headers"] = {"Location": {"schema": STRING}}
    operations = {"POST /widgets": created, "GET /widgets": op(gives=array(obj("id", "name")))}
    api = serve(openapi(operations | {"DELETE /widgets/{id}": op(status="204")}))
    location = api.post("/widgets", json={"name": "n"}).headers["Location"]
    assert location.endswith(f"/widgets/{api.get('/widgets').json()[0]['id']}")


def test_put_drops_what_it_omits_and_patch_keeps_it(serve):
    spec = widgets(note=STRING)
    api = serve(spec)
    assert "note" in api.patch(create(api, note="x"), json={"name": "m"}).json()
    item = spec["paths"]["/widgets/{id}"]
    item["put"] = item.pop("patch")
    api = serve(spec)
    assert "note" not in api.put(create(api, note="x"), json={"name": "m"}).json()


@pytest.mark.parametrize(
    ("step", "status"),
    [
        ({"op": "add", "path": "/labels", "value": {"a": "b"}}, 200),
        ({"op": "replace", "path": "/size", "value": 2}, 200),
        ({"op": "replace", "path": "/labels", "value": {"a": "b"}}, 400),
        ({"op": "add", "path": "/labels/a", "value": "b"}, 400),
        ({"op": "remove", "path": "/labels"}, 400),
        ({"op": "replace", "path": "/size", "value": "large"}, 400),
        ({"op": "remove", "path": "/name"}, 400),
        ({"op": "replace", "path": "/id", "value": "mine"}, 400),
        ({"op": "add", "path": "/unknown", "value": 1}, 400),
    ],
)
def test_a_json_patch_is_applied_strictly_and_judged_by_its_result(serve, step, status):
    spec = widgets(labels=LABELS, size=INTEGER)
    # As in real specs, no useful step fits this.
    steps = array(obj("path", op=STRING | {"enum": ["replace"]}, value={"type": "object"}))
    spec["paths"]["/widgets/{id}"]["patch"] = op(steps, ref("Widget"))
    api = serve(spec)
    item = create(api, labels={}, size=1)
    before = api.get(item).json()
    assert api.patch(item, json=[step]).status_code == status
    assert (api.get(item).json() == before) == (status == 400)


def test_a_json_patch_may_remove_an_object_with_what_the_server_put_in_it(serve):
    spec = widgets(part=obj("size", href=STRING | {"readOnly": True}))
    spec["paths"]["/widgets/{id}"]["patch"] = op(array(obj("op", "path")), ref("Widget"))
    api = serve(spec)
    item = create(api, part={"size": "s"})
    steps = [[{"op": "remove", "path": path}] for path in ("/part/href", "/part")]
    assert [api.patch(item, json=each).status_code for each in steps] == [400, 200]


def test_a_call_may_have_the_specs_base_path(serve):
    api = serve(widgets() | {"servers": [{"url": "/api/v2"}]})
    assert api.get(f"/api/v2{create(api)}").is_success


def test_the_closed_branches_of_an_any_of_may_be_mixed_but_not_added_to(serve):
    branches = [obj(name) | {"additionalProperties": False} for name in ("cron", "every")]
    api = serve(widgets(when={"anyOf": branches}))
    bodies = ({"name": "n", "when": {"cron": "a", other: "b"}} for other in ("every", "unknown"))
    assert [api.post("/widgets", json=body).status_code for body in bodies] == [201, 400]


def test_a_stale_if_match_is_refused(serve):
    api = serve(widgets())
    item = create(api)
    tag = {"If-Match": api.get(item).headers["ETag"]}
    statuses = [api.patch(item, json={"name": "m"}, headers=tag).status_code for _ in range(2)]
    assert statuses == [200, 412]


def test_a_multipart_form_is_read(serve):
    spec = widgets(size=INTEGER)
    spec["paths"]["/widgets"]["post"] = op(
        ref("Widget"), ref("Widget"), media="multipart/form-data"
    )
    made = serve(spec).post("/widgets", files={"name": (None, "n"), "size": (None, "4")}).json()
    assert (made["name"], made["size"]) == ("n", 4)


@pytest.mark.parametrize(
    ("encoding", "fields"), [({}, {"part": '{"a": "x"}'}), ({"explode": True}, {"a": "x"})]
)
def test_an_object_in_a_form_is_read(serve, encoding, fields):
    spec, media = widgets(part=obj("a")), "application/x-www-form-urlencoded"
    create = spec["paths"]["/widgets"]["post"] = op(ref("Widget"), ref("Widget"), media=media)
    create["requestBody"]["content"][media]["encoding"] = {"part": encoding}
    assert serve(spec).post("/widgets", data={"name": "n"} | fields).json()["part"] == {"a": "x"}


def test_a_paths_parameter_has_its_style(serve):
    spec = widgets()
    matrix = {"name": "id", "in": "path", "required": True, "style": "matrix", "schema": STRING}
    spec["paths"]["/widgets/{id}"]["parameters"] = [matrix]
    api = serve(spec)
    assert api.get(create(api).replace("/widgets/", "/widgets/;id=")).status_code == 200


def test_as_a_proxy_it_forwards_nothing(serve):
    api = serve(widgets())
    item = api.base_url.join(create(api))
    with httpx.Client(proxy=api.base_url, trust_env=False) as proxied:
        assert proxied.get(item).status_code == 403


def test_a_variant_may_inherit_from_its_union(serve):
    tag = {"propertyName": "kind", "mapping": {"cat": "Cat", "dog": "Dog"}}
    schemas = {
        "Pet": obj("kind", required=["kind"]) | {"oneOf": [ref("Cat"), ref("Dog")]},
        "Cat": {"allOf": [ref("Pet"), obj("purr", required=["purr"])]},
        "Dog": {"allOf": [ref("Pet"), obj("bark")]},
        "Knot": {"allOf": [ref("Knot"), obj("end")]},
    }
    schemas["Pet"]["discriminator"] = tag
    api = serve(widgets(schemas=schemas, pet=ref("Pet"), knot=ref("Knot")))
    assert api.get(create(api, pet={"kind": "cat", "purr": "x"}, knot={"end": "a"})).is_success
    for pet in ({"kind": "cat"}, {"bark": "x"}):
        refusal = api.post("/widgets", json={"name": "n", "pet": pet}).json()["message"]
        assert refusal.endswith("it is required, and is missing.")


def test_parameters_are_checked_but_may_borrow_a_read_only_schema(serve):
    number = INTEGER | {"readOnly": True}
    spec = widgets(id=number)
    spec["paths"]["/widgets/{id}"]["parameters"] = [
        {"name": "id", "in": "path", "schema": {"anyOf": [number, STRING | {"readOnly": True}]}},
        {"name": "view", "in": "query", "required": True, "schema": STRING | {"enum": ["all"]}},
    ]
    api = serve(spec)
    item = create(api)
    statuses = [api.get(item + query).status_code for query in ("?view=all", "?view=some", "")]
    assert statuses == [200, 400, 400]


def test_a_create_may_repeat_its_path_but_not_set_what_only_responses_have(serve):
    shown = obj("name", "note", "state")
    item = {"PUT": op(obj("note"), shown, "201"), "GET": op(gives=shown), "DELETE": op()}
    api = serve(openapi({f"{method} /widgets/{{name}}": each for method, each in item.items()}))
    assert api.put("/widgets/a", json={"name": "a"}).json()["name"] == "a"
    assert api.put("/widgets/b", json={"state": "on"}).status_code == 400


def test_a_path_outside_ascii_is_served_and_escaped_in_location(serve):
    operations = crud("/склад/widgets", obj("name", id=STRING | {"readOnly": True}))
    operations["POST /склад/widgets"]["responses"]["201"]["headers"] = {"Location": {}}
    api = serve(openapi(operations))
    made = api.post("/склад/widgets", json={"name": "n"})
    assert api.get(made.headers["Location"]).json()["name"] == "n"


def test_a_create_with_no_body_names_the_object_in_location_though_the_spec_does_not_say_so(serve):
    spec = widgets()
    spec["paths"]["/widgets"]["post"] = op(ref("Widget"), status="201")
    api = serve(spec)
    assert api.get(api.post("/widgets", json={"name": "n"}).headers["Location"]).is_success


def test_a_further_update_changes_what_it_takes(serve):
    spec = widgets(size=INTEGER)
    spec["paths"]["/widgets/{id}/resize"] = {"post": op(obj(to=INTEGER))}
    resize = {"path": "/widgets/{id}/resize", "method": "POST", "takes": {"size": "to"}}
    api = serve(spec, {"resources": {"widget": {"updates": [resize]}}})
    item = create(api, size=1)
    statuses = [api.post(f"{item}/resize", json={"to": to}).status_code for to in ("big", 2)]
    assert (statuses, api.get(item).json()["size"]) == ([400, 204], 2)


def test_a_field_mask_removes_what_it_names_and_the_body_lacks(serve):
    spec = widgets(note=STRING, size=INTEGER)
    mask = {"name": "updateMask", "in": "query", "schema": STRING}
    spec["paths"]["/widgets/{id}"]["patch"]["parameters"] = [mask]
    api = serve(spec)
    item = create(api, note="x", size=1)
    assert api.patch(f"{item}?updateMask=note", json={"name": "n"}).json().keys() == {
        *("id", "name", "size")
    }


def test_a_parameter_may_span_segments(serve):
    shown = obj("note")
    item = {"PUT": op(shown, shown), "GET": op(gives=shown), "DELETE": op()}
    spec = openapi({f"{method} /files/{{path}}": each for method, each in item.items()})
    overrides = {"path": {"keep_slashes": True, "sample": "a/b"}}
    api = serve(spec, {"resources": {"file": {"schema": {"attributes": {"overrides": overrides}}}}})
    api.put("/files/a/b", json={"note": "x"})
    assert api.get("/files/a/b").json() == {"note": "x"}


def test_it_departs_from_the_spec_where_the_server_was_seen_to(serve, save):
    facts = {
        "/name": ["omitted"],
        "/zone": ["required", "update_refused"],
        "/tier": ["filled_in", "not_removable"],
        "/pin": ["never_returned"],
        "/rank": ["ignored"],
        "/kind": ["accepted", "update_ignored"],
        "/code": ["updated"],
    }
    settings = {"response_envelope": ["data"], "gone": [{"status": [400], "words": ["vanished"]}]}
    seen = {"resources": {"POST /widgets": facts}, "settings": {"POST /widgets": settings}}
    save({"format": 2} | seen, "seen.yaml")
    fields = dict.fromkeys(("zone", "tier", "pin", "rank", "kind"), STRING)
    api = serve(widgets(code=STRING | {"readOnly": True}, **fields), {"observations": "seen.yaml"})
    assert api.post("/widgets", json={"name": "n"}).status_code == 400
    sent = dict.fromkeys(("zone", "pin", "rank", "kind", "code"), "a")
    made = api.post("/widgets", json=sent).json()["data"]
    item = f"/widgets/{made['id']}"
    assert {key for key in sent if made.get(key) == "a"} == {"zone", "kind", "code"}
    assert api.patch(item, json={"zone": "b"}).status_code == 400
    changed = api.patch(item, json={"kind": "b", "code": "b", "tier": None}).json()["data"]
    assert (changed["kind"], changed["code"], changed["tier"]) == ("a", "b", made["tier"])
    api.delete(item)
    assert (api.get(item).status_code, api.get(item).json()) == (400, {"message": "vanished"})
