"""Whatever fails, no resource is lost from state or created twice."""

import pytest

from demo import TOKEN, note, server
from mock_api import DROP

pytestmark = pytest.mark.targets

NOTE, SERVER = "demo_note.it", "demo_server.it"
MALFORMED = b'{"id": "1", "title'


def after_acting(api, answer):
    return lambda request: api.usual(request) and answer


def test_429_is_retried_at_every_step(space, api):
    for method in ("POST", "GET", "PATCH", "DELETE"):
        api.on(method, (429, None, {"Retry-After": "0"}), times=1)
    space.settle(note())
    space.settle(note(title="b"))
    assert api.only["title"] == "b"
    assert (space.apply("-destroy"), api.objects) == ([], {})


@pytest.mark.parametrize("failure", [(500, {"message": "oops"}), DROP], ids=["500", "dropped"])
class TestA500OrADroppedConnection:
    def test_a_create_is_found_and_not_repeated(self, space, api, failure):
        api.on("POST", after_acting(api, failure))
        space.configure(note())
        (error,) = space.apply()
        assert "the answer was lost, and no read shows share_token" in error
        assert (len(api.sent("POST")), space.state(NOTE)["id"]) == (1, "1")

    def test_any_other_step_is(self, space, api, failure):
        for method in ("GET", "PATCH", "DELETE"):
            api.on(method, after_acting(api, failure), times=1)
        space.settle(note())
        space.configure(note(title="b"))
        assert (space.apply(), api.only["title"]) == ([], "b")
        assert (space.apply("-destroy"), api.objects, space.instances()) == ([], {}, {})


def test_a_create_that_fails_later_is_in_state_and_is_replaced(space, api):
    statuses = iter(["creating", "creating"])
    api.show = lambda held: held | {"status": next(statuses, "error")}
    space.configure(server())
    (error,) = space.apply()
    assert 'status is "error"' in error
    stored = space.instances()[SERVER]
    assert (stored["status"], stored["attributes"]["id"]) == ("tainted", "1")
    api.show = lambda held: held | {"status": "error" if held["id"] == "1" else "active"}
    assert space.settle(server()) == {SERVER: "replace"}
    assert list(api.objects) == ["/servers/2"]


def test_a_create_whose_job_fails_is_in_state(space, api):
    api.on("POST", lambda r: (202, api.usual(r)[1], {"Azure-AsyncOperation": "/jobs/9"}))
    api.on("GET", (200, {"status": "InProgress"}), path="/jobs/9", times=1)
    api.on("GET", (200, {"status": "Failed", "error": {"message": "no quota"}}), path="/jobs/9")
    space.configure(server())
    (error,) = space.apply()
    assert "no quota" in error
    assert space.state(SERVER)["id"] == "1"


def test_a_create_that_times_out_is_in_state(space, api):
    api.show = lambda held: held | {"status": "creating"}
    space.configure(server('timeouts { create = "2s" }'))
    (error,) = space.apply()
    assert "timed out after 2s" in error
    assert space.state(SERVER)["id"] == "1"


def test_a_malformed_answer_to_a_create_is_made_good_by_its_location(space, api):
    api.on("POST", after_acting(api, (201, MALFORMED, {"Location": "/notes/1"})))
    space.settle(note())
    assert list(api.objects) == ["/notes/1"]


def test_without_a_location_or_a_list_it_blocks_a_second_create(space, api):
    api.lists.clear()
    api.on("POST", after_acting(api, (201, MALFORMED)))
    space.configure(note())
    for _ in range(2):
        (error,) = space.apply()
        assert "so that it is not created twice" in error
    assert len(api.sent("POST")) == 1
    space.reimport(NOTE, "1")
    assert space.pending() == {}


def test_a_malformed_read_leaves_the_state_alone(space, api):
    space.settle(note('content = "x"'))
    before = space.state(NOTE)
    for body, message in (MALFORMED, "not valid JSON"), (b"", "does not hold the object"):
        api.on("GET", (200, body), times=1)
        (error,) = space.apply()
        assert message in error
    assert space.state(NOTE) == before


def test_an_error_shows_the_apis_message_and_neither_it_nor_the_log_a_secret(space, api):
    api.on("POST", lambda r: (422, {"too weak": r.body, "by": r.headers["Authorization"]}))
    log = space.folder / "log"
    space.env.update(TF_LOG="trace", TF_LOG_PATH=str(log))
    space.configure(note('password = "hush-hush"'))
    (error,) = space.apply()
    assert "POST /notes: the API answered 422" in error and "too weak" in error
    assert "Called the API" in log.read_text()
    assert not [s for s in (TOKEN, "hush-hush") if s in error + log.read_text()]
    assert space.instances() == {}
