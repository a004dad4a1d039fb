"""The probe writes only to what it can show that it made, and leaves nothing without a word."""

import json
from copy import deepcopy

import pytest

from probing import Refusal, Store, samples
from providergen.sandbox.caller import Caller
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref

pytestmark = pytest.mark.targets

ID = STRING | {"readOnly": True}
KIND = STRING | {"enum": ["cpu", "disk"]}
NAMED = obj("name", id=ID, kind=KIND, size=INTEGER, required=["name", "kind"])
NAMELESS = obj(id=ID, kind=KIND, size=INTEGER, required=["kind"])
THEIRS = {"/widgets/old": {"id": "old", "name": "example", "kind": "cpu", "size": 64}}
either = pytest.mark.parametrize("widget", [NAMED, NAMELESS], ids=["named", "nameless"])


def spec(widget, is_listed=True):
    operations = crud("/widgets", ref("Widget")) | crud("/tags", ref("Tag"))
    if is_listed:
        operations["GET /widgets"] = op(gives=array(ref("Widget")))
    operations["GET /tags"] = op(gives=array(ref("Tag")))
    return openapi(operations, Widget=widget, Tag=obj("name", id=ID, required=["name"]))


class Account(Store):
    def __init__(self):
        super().__init__()
        self.objects = deepcopy(THEIRS)

    @property
    def writes(self):
        return [(method, path) for method, path, _ in self.calls if method != "GET"]


class Upserting(Account):
    """It knows an object by its kind, which is cpu by default."""

    merges = True

    def answer(self, method, path, query, body):
        if method == "POST":
            body = {"kind": "cpu"} | body
            for held in self.objects.values():
                if held["kind"] == body["kind"]:
                    self.calls.append((method, path, body))
                    held.update(body if self.merges else {})
                    return 200, held
        return super().answer(method, path, query, body)


@either
def test_a_value_that_one_of_the_users_objects_has_is_not_made_up(probe, widget):
    account = Upserting()
    result = probe(spec(widget), account)("--resource", "widget")
    assert (result.exit_code, account.objects) == (0, THEIRS)


def test_with_no_free_value_nothing_is_created(probe):
    account = Upserting()
    account.objects["/widgets/other"] = {"id": "other", "name": "other", "kind": "disk"}
    result = probe(spec(NAMED), account)("--resource", "widget")
    assert "might replace one" in result.stdout and account.writes == []


@pytest.mark.parametrize("is_listed", [True, False])
@either
def test_an_old_object_that_a_create_returns_is_left_alone(probe, widget, is_listed):
    account = Upserting()
    account.merges = False
    run = probe(spec(widget, is_listed), account, resources=samples(widget={"kind": "cpu"}))
    assert (run("--resource", "widget").exit_code, account.objects) == (1, THEIRS)
    assert {method for method, _ in account.writes} <= {"POST"}


@pytest.mark.parametrize(
    ("widget", "given", "status"),
    [
        (NAMED, {}, 422),
        (NAMED, {}, 409),
        (NAMED, {"name": "chosen"}, 422),
        (NAMED, {}, 503),
        (NAMELESS, {}, 500),
        (NAMELESS, {}, 201),
    ],
)
def test_what_a_create_made_without_giving_an_id_is_deleted(probe, widget, given, status):
    class Careless(Account):
        def answer(self, method, path, query, body):
            usual = super().answer(method, path, query, body)
            return (status, {}) if method == "POST" else usual

    account = Careless()
    probe(spec(widget), account, resources=samples(widget=given))("--resource", "widget")
    assert ("DELETE", "/widgets/w1") in account.writes and account.objects == THEIRS


@pytest.mark.parametrize("says_so", [True, False])
@either
def test_an_object_that_an_update_moves_is_deleted_where_it_is(probe, widget, says_so):
    class Moving(Account):
        def answer(self, method, path, query, body):
            if method != "PATCH":
                return super().answer(method, path, query, body)
            moved = self.create("/widgets", self.objects.pop(path) | body)
            return 200, moved if says_so else {}

    account = Moving()
    result = probe(spec(widget), account)("--resource", "widget")
    assert "widget: works." in result.stdout and account.objects == THEIRS


def test_a_side_effect_is_deleted_if_it_has_the_runs_name_and_else_named(probe):
    class Busy(Account):
        def create(self, collection, body):
            super().create("/tags", {"name": f"for-{body.get('name')}"})
            self.objects["/tags/t1"] = {"id": "t1", "name": "unknown"}
            self.objects["/widgets/old"]["neighbour"] = body.get("name")
            return super().create(collection, body)

        def created(self, body):
            if "name" not in body:
                raise Refusal(400, "name is required")
            return body

    account = Busy()
    result = probe(spec(NAMED), account)("--resource", "widget")
    assert not any("pg" in held["name"] for held in account.objects.values())
    assert account.objects.keys() >= {"/widgets/old", "/tags/t1"}
    assert result.exit_code == 1 and "tag: its list has gained (id t1)" in result.stderr


def test_no_object_is_made_up_for_what_may_be_a_reference(probe):
    more = {"tag": ref("Tag"), "addTags": array(STRING), "owner": obj("id", "login")}
    widget = obj("name", id=ID, limits=obj("most"), required=["name"], **more)
    account = Account()
    probe(spec(widget), account)("--resource", "widget")
    assert {key for _, _, body in account.calls for key in body} == {"name", "limits"}


def test_a_delete_that_takes_another_id_than_the_read(probe):
    class TwoIds(Account):
        def created(self, body):
            return body | {"pk": 7}

        def answer(self, method, path, query, body):
            if path == "/widgets/7":
                path = next((at for at, held in self.objects.items() if "pk" in held), path)
            elif method == "DELETE":
                raise Refusal(404, "Not found")
            return super().answer(method, path, query, body)

    account = TwoIds()
    probe(spec(NAMED), account)("--resource", "widget")
    assert account.writes and account.objects == THEIRS


class Killed(BaseException):
    pass


@pytest.mark.parametrize("is_replaced", [False, True])
@pytest.mark.parametrize("widget", [NAMED, NAMELESS], ids=["named", "with a time of creation"])
def test_a_journal_is_replayed_only_on_the_same_object(probe, monkeypatch, widget, is_replaced):
    class Stamping(Account):
        def created(self, body):
            return body | {"createdAt": "2026-01-01T10:00:00Z"}

    def killed(*_):
        raise Killed

    account = Stamping()
    run = probe(spec(widget), account)
    with monkeypatch.context() as patch, pytest.raises(Killed):
        patch.setattr(Caller, "update", killed)
        run("--resource", "widget")
    (path,) = account.objects.keys() - THEIRS.keys()
    if is_replaced:
        account.objects[path] |= {"name": "theirs", "createdAt": "2026-01-02T10:00:00Z"}
    run("--clean")
    assert (path in account.objects) is is_replaced


def test_an_id_alone_in_a_journal_is_named_and_not_deleted(probe, tmp_path):
    account = Account()
    run = probe(spec(NAMELESS), account)
    entry = {"resource": "widget", "prefix": "pgaaaaa", "address": {"id": "old"}}
    journal = {"endpoint": run.words[-1], "objects": [entry | {"is_confirmed": True}]}
    (tmp_path / "seen.yaml.journal").write_text(json.dumps(journal))
    result = run("--clean")
    assert (result.exit_code, account.writes) == (1, []) and "id old" in result.stderr


def test_a_list_that_has_the_id_under_another_key_than_the_path(probe):
    class Careless(Account):
        def answer(self, method, path, query, body):
            usual = super().answer(method, path, query, body)
            return (422, {}) if method == "POST" else usual

    widget, account = obj("name", required=["name"]), Careless()
    operations = crud("/widgets", widget, "pk") | {"GET /widgets": op(gives=array(widget))}
    probe(openapi(operations), account)()
    assert account.writes and account.objects == THEIRS


def test_with_no_name_list_or_201_a_second_object_shows_that_creates_are_new(probe):
    class Terse(Account):
        def answer(self, method, path, query, body):
            status, said = super().answer(method, path, query, body)
            return (200 if status == 201 else status), said

    account = Terse()
    result = probe(spec(NAMELESS, is_listed=False), account)("--resource", "widget")
    assert (result.exit_code, account.objects) == (0, THEIRS)


def test_a_404_from_a_gateway_closes_no_entry(probe, tmp_path):
    class Gateway(Store):
        def answer(self, method, path, query, body):
            raise Refusal(404, "Not found")

    run = probe(spec(NAMED), Gateway())
    entry = {"resource": "widget", "prefix": "pgaaaaa", "is_confirmed": True}
    entry["address"] = {"id": "w1", "name": "pgaaaaa100"}
    journal = tmp_path / "seen.yaml.journal"
    journal.write_text(json.dumps({"endpoint": run.words[-1], "objects": [entry]}))
    assert run("--clean").exit_code == 1 and journal.exists()


def test_a_made_up_name_inside_an_unknown_envelope_shows_that_the_object_is_new(probe):
    class Wrapping(Account):
        def answer(self, method, path, query, body):
            if method == "POST" and "name" not in body:
                raise Refusal(400, "name is required")
            names = [held["name"] for held in self.objects.values()]
            if method == "POST" and body.get("name") in names:
                return 204, None
            status, said = super().answer(method, path, query, body)
            return (200 if status == 201 else status), said

        def wrapped(self, body):
            return {"data": body}

    account = Wrapping()
    result = probe(spec(NAMED, is_listed=False), account)("--resource", "widget")
    assert result.stdout.startswith("Probed 1 of 1") and account.objects == THEIRS
