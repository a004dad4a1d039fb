"""A wrong guess about the API is loud, and destroys nothing."""

import json
from urllib.parse import quote

import pytest

from wayward import it, refusal, serve_list, workspace

pytestmark = pytest.mark.targets


@pytest.fixture
def space(tmp_path_factory, api):
    return workspace(tmp_path_factory.getbasetemp(), api)


PROXY_404 = (404, b"<html><h1>Not Found</h1></html>", {"Content-Type": "text/html"})


def test_destroying_a_child_leaves_its_parent(space, api):
    def subfolder(request):
        api.objects["/folders/2"] = request.body | {"id": "2"}
        return 201, api.objects["/folders/2"]

    parents = {"/folders/top": {"id": "top"}, "/lists/top": {"id": "top"}}
    api.objects |= parents
    api.on("POST", subfolder, path="/folders/top/folders")
    space.settle(it("subfolder", 'parent_folder_id = "top"') + it("track", 'list_id = "top"'))
    assert space.apply("-destroy") == []
    assert [r.path for r in api.requests if r.method == "DELETE"] == ["/folders/2"]
    assert parents.keys() <= api.objects.keys()


def test_a_put_does_not_take_over_what_exists_unless_the_config_allows_it(space, api):
    api.objects |= {"/flags/a": {"note": "theirs"}, "/knobs/a": {"note": "theirs"}}
    error = refusal(space, it("flag", 'note = "mine"'))
    assert "terraform import odd_flag.NAME 'a'" in error and "adopt_existing" not in error
    assert (api.sent("PUT"), space.instances()) == ([], {})
    space.settle(it("flag", 'note = "new"', name="b") + it("knob", 'note = "mine"'))
    assert api.objects["/knobs/a"]["note"] == "mine"


def test_a_200_where_201_means_new_is_not_saved(space, api):
    api.objects["/labels/old"] = {"id": "old", "name": "a"}
    api.on("POST", (200, api.only), times=1)
    assert "terraform import odd_label.NAME 'old'" in refusal(space, it("label"))
    assert space.instances() == {}
    assert space.settle(it("label", name="b")) == {"odd_label.it": "create"}


def test_a_put_sends_back_what_the_user_does_not_manage(space, api):
    pin = {"pin": "pin-0123456789abcdef"}
    theirs = {
        "rows": [{"id": "r", "label": "x"}],
        "made": "today",
        "layout": {"a": 1},
    }
    space.settle(it("shelf", 'note = "x"') + it("crate"))
    for held in api.objects.values():
        held |= theirs
    shelf = next(held for at, held in api.objects.items() if "shelves" in at)
    shelf |= {"pin": "***"}
    assert "only a mask of pin" in refusal(space, it("shelf", name="b") + it("crate"))
    assert api.sent("PUT") == []
    shelf |= pin
    space.settle(it("shelf", name="b") + it("crate", name="b"))
    sent = {r.path.split("/")[1]: r.body for r in api.requests if r.method == "PUT"}
    assert sent["shelves"] == {"name": "b", "rows": [{"label": "x"}], "layout": {"a": 1}} | pin
    # Without send_back, the first PUT erases the rows, and a second puts them back.
    assert [r.body for r in api.requests if r.method == "PUT" and "crates" in r.path] == [
        {"name": "b"},
        {"name": "b", "rows": [{"label": "x"}]},
    ]


def test_a_404_from_a_proxy_drops_nothing(space, api):
    api.objects["/items/top"] = {"id": "top"}
    space.settle(it("item") + it("loner") + it("part", 'item = "top"'))
    api.on("GET", PROXY_404)
    api.on("DELETE", PROXY_404)
    for name in ("item", "loner", "part"):
        (error,) = space.outcome("plan", f"-target=odd_{name}.it").errors
        assert "No other call confirms" in error and "stays in state" in error
    assert len(space.apply("-destroy", "-refresh=false")) == 3
    assert len(space.instances()) == 3


def test_such_a_404_is_confirmed_through_the_list_or_the_parent(space, api):
    api.objects["/items/top"] = {"id": "top"}
    serve_list(api, "/items")
    space.settle(it("item") + it("part", 'item = "top"'))
    ours = [path for path in api.objects if path != "/items/top"]
    for path in ours:
        api.on("GET", PROXY_404, path=path)
    assert len(space.outcome("plan", "-target=odd_item.it").errors) == 1, "it is still listed"
    for path in ours:
        del api.objects[path]
    assert set(space.pending().items()) == {("odd_item.it", "create"), ("odd_part.it", "create")}


def test_a_switch_may_say_that_an_object_has_gone(space, api):
    api.show = lambda held: {"isDeleted": False} | held
    space.settle(it("note"))
    api.only["isDeleted"] = True
    assert space.pending() == {"odd_note.it": "create"}


def test_terminated_is_not_gone(space, api):
    api.show = lambda held: {"status": "RUNNING"} | held
    space.settle(it("vm"))
    api.only["status"] = "TERMINATED"
    assert space.pending() == {}


@pytest.mark.parametrize(
    ("body", "said"),
    [
        (
            {"payload": {"id": "1", "name": "a"}, "took": 1},
            ("payload, took", "response_envelope: payload"),
        ),
        ({"id": "call-7", "item": {"id": "1", "name": "a"}}, ("response_envelope: item",)),
        (
            {"note": {"id": "1", "name": "a", "note": "b"}, "took": 1, "trace": "x"},
            ("response_envelope: note",),
        ),
        ({"verdict": "no", "why": "x"}, ("verdict, why", "error_when")),
        ({"ok": False, "error": "x"}, ('"ok"', "error_when")),
    ],
)
def test_a_read_without_the_resource_is_an_error(space, api, body, said):
    space.settle(it("item"))
    api.on("GET", (200, body))
    (error,) = space.outcome("plan").errors
    assert [words for words in said if words not in error] == []


@pytest.mark.parametrize(
    "more", [{"info": {"total": 3}}, {"next_cursor": "abc"}, {"hasMore": True}]
)
def test_a_list_is_never_short(space, api, more):
    api.on("GET", (200, {"rows": [{"id": "1"}]} | more))
    error = refusal(space, 'data "odd_logs" "it" {}')
    assert "stops after 1 items" in error and "paging" in error


def test_endless_pages_and_an_enormous_response_meet_a_limit(space, api):
    api.on("GET", lambda r: (200, [{"id": r.query.get("page")}]), times=20)
    assert "limit of 20 pages; max_pages" in refusal(space, 'data "odd_feeds" "it" {}')
    api.on("GET", (200, [{"id": "x" * 2**20}]), times=1)
    assert "limit of 1 MB; max_megabytes" in refusal(space)
    api.on("GET", lambda r: (200, [{"id": "x" * 2**18, "name": r.query.get("page")}]))
    assert "limit of 1 MB; max_megabytes" in refusal(space)


def test_a_respelt_value_never_replaces_and_an_altered_one_is_an_error(space, api):
    api.show = lambda held: held | {"kind": held["kind"].upper()}
    space.settle(it("host", 'kind = "big"'))
    assert space.settle(it("host", 'kind = "big"', 'note = "x"')) == {"odd_host.it": "update"}
    api.only["kind"] = "small"
    assert space.pending() == {"odd_host.it": "replace"}
    api.show = lambda held: held | {"kind": "tiny"}
    assert 'kind is "tiny", not "big"' in refusal(space)
    assert space.state("odd_host.it")["kind"] == "tiny"


def test_an_error_shows_no_secret_however_escaped_and_no_terminal_escape(space, api):
    secret = 'pä"ss/wo rd'
    echoes = [json.dumps(json.dumps(secret)), quote(secret, safe="").lower(), "\x1b[2Jcleared"]
    api.on("POST", (422, " ".join(echoes).encode()))
    error = refusal(space, it("item", f"secret = {json.dumps(secret)}"))
    assert error.count("(sensitive)") == 2 and "cleared" in error
    assert "\x1b" not in error and "[2J" not in error and "wo" not in error
