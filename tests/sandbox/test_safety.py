"""The probe works on someone's account. It must leave that as it found it, or say what is left."""

import json
import signal
import socket
import subprocess
import sys
from copy import deepcopy
from itertools import count

import pytest

from probing import Refusal, Store, example, samples
from providergen.sandbox.caller import Caller
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref, widgets

pytestmark = pytest.mark.targets

ID = STRING | {"readOnly": True}
JOURNAL = "seen.yaml.journal"
THEIRS = {
    "/widgets/old": {"id": "old", "name": "example", "note": "theirs"},
    "/widgets/old/parts/p1": {"id": "p1", "name": "example"},
}


def nested():
    operations = crud("/widgets", ref("Widget"), "widget") | crud(
        "/widgets/{widget}/parts", ref("Part")
    )
    operations["GET /widgets"] = op(gives=array(ref("Widget")))
    operations["GET /widgets/{widget}/parts"] = op(gives=array(ref("Part")))
    secret = STRING | {"format": "password"}
    return openapi(
        operations,
        Widget=obj("name", "note", id=ID, password=secret, required=["name"]),
        Part=obj("name", "note", id=ID, required=["name"]),
    )


class Account(Store):
    def __init__(self):
        super().__init__()
        self.objects = deepcopy(THEIRS)

    def created(self, body):
        if "name" not in body:
            raise Refusal(400, "name is required")
        return body

    def delete(self, path):
        if any(other.startswith(f"{path}/") for other in self.objects):
            raise Refusal(409, "It has parts")
        super().delete(path)

    @property
    def touched(self):
        return [call for call in self.calls if call[0] != "GET" and call[1] in THEIRS]


@pytest.mark.parametrize("given", [{}, {"widget": "old"}], ids=["own parent", "given parent"])
def test_what_was_there_is_never_written_to(probe, tmp_path, given):
    account = Account()
    result = probe(nested(), account, resources=samples(widget_part=given))()
    assert result.stdout.startswith("Probed 2 of 2 resources")
    assert (account.touched, account.objects) == ([], THEIRS)
    assert any(call[:2] == ("POST", "/widgets/old/parts") for call in account.calls) is bool(given)
    assert not (tmp_path / JOURNAL).exists()


class Killed(BaseException):
    """Nothing in the probe handles it, just as nothing can handle SIGKILL."""


def test_after_a_kill_at_any_step_the_next_run_cleans_up(probe, tmp_path, monkeypatch):
    account, ask = Account(), Caller._ask
    run = probe(nested(), account)
    for fatal in count():
        moments = count()

        def dying(self, resource, request, fatal=fatal, moments=moments):
            # A read changes nothing, so its start and its end are one moment.
            if request["Step"] != "read" and next(moments) == fatal:
                raise Killed
            answer = ask(self, resource, request)
            if next(moments) == fatal:
                raise Killed
            return answer

        with monkeypatch.context() as patch:
            patch.setattr(Caller, "_ask", dying)
            try:
                run("--resource", "widget_part")
                break
            except Killed:
                pass
        assert (run("--clean").exit_code, account.objects) == (0, THEIRS), fatal
        assert not (tmp_path / JOURNAL).exists()
    assert fatal > 40 and account.touched == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
def test_a_real_signal_in_the_middle_of_a_create(probe, tmp_path, number):
    class Fatal(Account):
        def create(self, collection, body):
            made = super().create(collection, body)
            if collection.endswith("/parts") and process.poll() is None:
                process.send_signal(number)
                process.wait(60)
            return made

    account = Fatal()
    run = probe(nested(), account)
    command = [
        sys.executable,
        "-m",
        "providergen",
        *run.words,
        "--yes",
        "--resource",
        "widget_part",
    ]
    process = subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        # A shell's background job inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    said = process.communicate()[1]
    assert ("run again with --clean" in said) is (number == signal.SIGINT)
    assert len(account.objects) == len(THEIRS) + 2
    result = run("--resource", "widget")
    assert "Cleared 2 objects of an earlier run" in result.stderr
    assert (result.exit_code, account.objects) == (0, THEIRS)


@pytest.mark.parametrize("status", [403, 409])
def test_a_refused_delete_ends_the_creating_and_is_named_until_it_works(probe, tmp_path, status):
    class Stubborn(Account):
        refuses = True

        def delete(self, path):
            if self.refuses:
                raise Refusal(status, "No")
            super().delete(path)

    account = Stubborn()
    run = probe(nested(), account)
    for result in (run("--resource", "widget"), run("--clean")):
        (left,) = (o for path, o in account.objects.items() if path not in THEIRS)
        assert result.exit_code == 1
        assert f"name {left['name']}" in result.stderr and f"id {left['id']}" in result.stderr
        assert f"its delete got {status}" in result.stderr
    account.refuses = False
    assert (run("--clean").exit_code, account.objects) == (0, THEIRS)
    assert run("--clean").stdout == "Nothing is left to delete.\n"


def test_a_create_that_fails_halfway_is_found_and_deleted(probe):
    class Careless(Account):
        def create(self, collection, body):
            made = super().create(collection, body)
            if "note" in body:
                raise Refusal(500, "Oops")
            return made

    account = Careless()
    assert (probe(nested(), account)().exit_code, account.objects) == (0, THEIRS)


def test_an_id_that_leads_to_another_object_is_not_used(probe):
    class Confused(Account):
        def create(self, collection, body):
            return super().create(collection, body) | {"id": "old"}

    account = Confused()
    probe(nested(), account)("--resource", "widget")
    assert any(method == "DELETE" for method, _, _ in account.calls)
    assert (account.touched, account.objects) == ([], THEIRS)


def test_an_id_that_has_passed_to_another_object_is_not_deleted(probe, tmp_path):
    account = Account()
    run = probe(nested(), account)
    entry = {"resource": "widget", "prefix": "pgaaaaa", "is_confirmed": True}
    entry["address"] = {"id": "old", "name": "pgaaaaa100"}
    (tmp_path / JOURNAL).write_text(json.dumps({"endpoint": run.words[-1], "objects": [entry]}))
    assert (run("--clean").exit_code, account.touched) == (0, [])


def test_a_name_that_is_a_sample_must_be_free(probe):
    account = Account()
    run = probe(nested(), account, resources=samples(widget={"name": "example"}))
    assert "might be one of yours" in run("--resource", "widget").stdout
    assert {method for method, _, _ in account.calls} == {"GET"}


def test_no_made_up_number_names_an_object_and_no_switch_protects_one(probe):
    store, switch = Store(), {"type": "boolean"}
    spec = widgets(ownerId=INTEGER, isDefault=switch, deletionProtection=switch, size=INTEGER)
    probe(spec, store)()
    assert {key for _, _, body in store.calls for key in body} == {"name", "size"}


def test_no_value_or_secret_is_written_or_shown(probe, tmp_path):
    journals, values = [], {"canary", example.TOKEN + '"'}

    class Talkative(Account):
        def answer(self, method, path, query, body):
            if (tmp_path / JOURNAL).exists():
                journals.append(json.loads((tmp_path / JOURNAL).read_text()))
            values.update(str(value) for value in body.values() if value)
            return super().answer(method, path, query, body)

        def created(self, body):
            if "password" in body:
                raise Refusal(400, f"canary {body} Bearer {example.TOKEN}")
            return {"note": "canary"} | super().created(body)

        def missing(self, path):
            return Refusal(400, f"No widget {path} of canary@example.com")

    result = probe(
        nested(), Talkative(), resources=samples(widget_part={"note": "canary-sample"})
    )()
    written = (tmp_path / "seen.yaml").read_text()
    assert result.exit_code == 0 and len(values) > 10
    assert [value for value in values if value in result.output + written] == []
    assert f"Bearer {example.TOKEN}" not in result.output and example.TOKEN not in written
    keys = {key for journal in journals for entry in journal["objects"] for key in entry["address"]}
    assert keys == {"id", "name", "widget"}


def test_nothing_is_called_without_consent(probe):
    account = Account()
    run = probe(nested(), account)
    listed = run("--dry-run", "--resource", "widget_part", yes=False)
    assert "  widget: POST /widgets, only as a parent\n  widget_part: POST" in listed.stdout
    assert "may cost money" in listed.stdout
    refused = run(yes=False)
    assert (listed.exit_code, refused.exit_code, account.calls) == (0, 2, [])
    assert "Pass --yes" in refused.stderr


def test_only_the_endpoint_is_called(probe, serve):
    elsewhere, account, spec = Store(), Account(), nested()
    spec["servers"] = [{"url": serve(elsewhere)}]
    assert probe(spec, account)().exit_code == 0
    auth = [{"kind": "client_credentials", "token_url": f"{serve(elsewhere)}/tokens"}]
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEMO_CLIENT_ID", "me")
        patch.setenv("DEMO_CLIENT_SECRET", "hush")
        result = probe(spec, account, provider={"name": "demo", "auth": auth})()
    assert "is not the --endpoint, so it was not called" in result.stdout
    assert (result.exit_code, elsewhere.calls) == (1, [])


def test_singletons_and_what_has_no_delete_are_skipped_unless_named(probe):
    spec, settings = widgets(note=STRING), obj("theme")
    del spec["paths"]["/widgets/{id}"]["delete"]
    spec["paths"]["/settings"] = {"put": op(settings), "get": op(gives=settings), "delete": op()}
    store = Store()
    run = probe(spec, store)
    assert "setting: it is a singleton.\n  widget: it has no delete." in run().stdout
    assert store.calls == []
    result = run("--resource", "widget")
    assert len(store.objects) == 1 and "the API has no delete for it" in result.stderr
    assert "updated" in result.seen["resources"]["POST /widgets"]["/note"]


def test_calls_are_bounded(probe):
    account = Account()
    result = probe(nested(), account)("--resource", "widget", "--max-calls", "8")
    assert "its calls ran out" in result.stdout
    assert len(account.calls) < 16 and account.objects == THEIRS


def test_wrong_credentials_end_a_resource_at_once(probe, monkeypatch, tmp_path):
    monkeypatch.setenv("DEMO_TOKEN", "wrong")
    result = probe(nested(), Account())()
    assert (
        "widget: not tried: its create got 401: check the credentials in DEMO_TOKEN."
        in result.stdout
    )
    assert "widget_part: not tried: no widget could be created for it" in result.stdout
    assert "sample" not in result.stdout
    assert result.exit_code == 1 and not (tmp_path / JOURNAL).exists()


def test_a_spec_with_no_auth_is_named_as_the_cause_of_a_401(probe):
    result = probe(nested(), Account(), provider={"name": "demo", "auth": []})()
    assert "its create got 401: no way to log in is known" in result.stdout


@pytest.mark.parametrize("fault", ["stopped", "not TLS"])
def test_an_endpoint_that_cannot_be_reached_is_one_error_and_leaves_nothing(probe, tmp_path, fault):
    run = probe(nested(), Account())
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        stopped = f"http://127.0.0.1:{unused.getsockname()[1]}"
        endpoint = stopped if fault == "stopped" else run.words[-1].replace("http", "https")
        result = run("--endpoint", endpoint)
    assert result.exit_code == 2 and result.stderr.count("error:") == 1
    assert f"cannot connect to {endpoint}" in result.stderr
    assert not (tmp_path / JOURNAL).exists()


def test_a_wrong_base_path_is_not_blamed_on_the_values(probe):
    class Elsewhere(Store):
        def answer(self, method, path, query, body):
            raise Refusal(404, "Not found")

    said = probe(nested(), Elsewhere())("--resource", "widget").stdout
    assert (
        'its create got 404, "Not found": check that --endpoint' in said and "`sample`" not in said
    )


@pytest.mark.parametrize(
    ("options", "journal", "message"),
    [
        (("--resource", "widgit"), "", 'Did you mean "widget"?'),
        (("--endpoint", "127.0.0.1"), "", "expected a URL"),
        (("--endpoint", "http://me:hush@127.0.0.1"), "", "not in the URL"),
        (("-o", "config.yaml"), "", "not one that this command may replace"),
        ((), "{", "not a journal"),
        ((), '{"endpoint": "http://127.0.0.1:1", "objects": []}', "Run with that --endpoint"),
    ],
)
def test_an_unusable_call(probe, tmp_path, options, journal, message):
    account = Account()
    if journal:
        (tmp_path / JOURNAL).write_text(journal)
    result = probe(nested(), account)(*options)
    assert (result.exit_code, account.calls) == (2, [])
    assert message in result.stderr


class Sluggish(Store):
    """An object's id is made from its name, and changes with that."""

    def create(self, collection, body):
        new = self.objects[f"{collection}/s-{body['name']}"] = body | {"id": f"s-{body['name']}"}
        return new

    def answer(self, method, path, query, body):
        if method == "PATCH" and self.moves(body):
            return 200, self.create("/widgets", self.objects.pop(path) | body | self.moves(body))
        return super().answer(method, path, query, body)

    def moves(self, body):
        return {"name": body["name"]} if "name" in body else {}


def test_an_object_is_not_lost_by_renaming_it(probe):
    store = Sluggish()
    assert (probe(nested(), store)("--resource", "widget").exit_code, store.objects) == (0, {})
    store.moves = lambda _: {"name": "unnamed"}
    result = probe(nested(), store)("--resource", "widget")
    assert "widget: fails at update" in result.stdout
    assert store.objects == {}


def test_what_has_gone_with_its_parent_is_not_reported_as_left(probe):
    class Hiding(Store):
        def answer(self, method, path, query, body):
            if "/parts" in path:
                return (201, {}) if method == "POST" else (200, [])
            return super().answer(method, path, query, body)

    spec = nested()
    del spec["paths"]["/widgets/{widget}/parts"]["get"]
    result = probe(spec, Hiding())("--resource", "widget_part")
    assert "no read shows the object" in result.stdout
    assert "left on the server" not in result.stderr


def test_an_unanswered_create_of_a_sample_is_named_and_not_deleted(probe, tmp_path):
    account = Account()
    run = probe(nested(), account)
    entry = {"resource": "widget_part", "prefix": "pgaaaaa"}
    entry["address"] = {"widget": "old", "id": "p1"}
    (tmp_path / JOURNAL).write_text(json.dumps({"endpoint": run.words[-1], "objects": [entry]}))
    assert "someone else may have made it since" in run("--clean").stderr
    assert account.touched == []
