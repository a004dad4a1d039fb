"""`verify --endpoint` asks the server itself what happened, and keeps the probe's safety rules."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

import providergen
import tofu
from probing import Refusal, Store, example
from providergen.cli import main
from providergen.sandbox import engine_process
from providergen.verify.live.marks import marks_in
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, save

pytestmark = pytest.mark.targets

ID = STRING | {"readOnly": True}
THING = obj("name", "note", "flavour", id=ID, size=INTEGER, required=["name"])
THEIRS = {
    "/widgets/old": {"id": "old", "name": "example", "note": "theirs"},
    "/widgets/old/parts/p1": {"id": "p1", "name": "example"},
    "/thiefs/old": {"id": "old", "name": "example"},
    "/namesakes/old": {"id": "old", "name": "example"},
}
UNREAD = {"note": {"read_back": False}}
OVERRIDES = {
    **dict.fromkeys(("dropper", "ignorer", "blind"), UNREAD),
    **{name: {} for name in ("widget", "lingerer", "thief", "stray", "sulker", "hider", "oddball")},
    **{name: {} for name in ("keeper", "stuck")},
    "talker": {"flavour": {"sample": "vanilla", "sample_update": "canary-sample"}},
    "namesake": {"name": {"sample": "example"}},
}


def spec():
    operations = {}
    for path in (*(f"/{name}s" for name in OVERRIDES), "/widgets/{widget}/parts"):
        operations |= crud(path, THING, "widget" if path == "/widgets" else "id")
        operations[f"GET {path}"] = op(gives=array(THING))
    settings = obj("theme")
    calls = {"PUT": op(settings), "GET": op(gives=settings), "DELETE": op()}
    return openapi(operations | {f"{method} /settings": each for method, each in calls.items()})


class Account(Store):
    """Each collection goes wrong in the way that its name says."""

    def __init__(self):
        super().__init__()
        self.objects, self.is_stubborn, self._changed = deepcopy(THEIRS), True, set()
        self.at_each_write = lambda: None
        self._lock = threading.Lock()

    def answer(self, method, path, query, body):
        # OpenTofu calls for several resources at once, and `kind` is for one of them.
        with self._lock:
            return self._answer(method, path, query, body)

    def _answer(self, method, path, query, body):
        self.kind, watch = path.split("/")[1], self.at_each_write if method != "GET" else int
        if (method, path) == ("GET", "/hiders"):
            return 200, []
        watch()
        try:
            return super().answer(method, path, query, body)
        finally:
            watch()

    def updated(self, held, body):
        self._changed.add(held["id"])
        if self.kind == "talkers":
            raise Refusal(400, f"Not {body['flavour']} for Bearer {example.TOKEN}")
        ignored = {"ignorers": "note", "oddballs": "flavour"}.get(self.kind)
        sent = {k: v for k, v in body.items() if k != ignored and (v or self.kind != "keepers")}
        return super().updated(held, sent)

    def delete(self, path):
        if self.kind == "stucks" and self.is_stubborn and self.objects[path]["id"] in self._changed:
            raise Refusal(403, "No")
        if any(other.startswith(f"{path}/") for other in self.objects):
            raise Refusal(409, "It has parts")
        super().delete(path)

    def missing(self, path):
        return Refusal(406, "Bad") if self.kind == "sulkers" else super().missing(path)

    @property
    def touched(self):
        return [call for call in self.calls if call[0] != "GET" and call[1] in THEIRS]


@contextmanager
def listening(api):
    with example.listening(0, api) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="module")
def site(tmp_path_factory, built_once):
    """A generated provider, its API, and another server that must never be called."""
    tofu.require("tofu")
    folder, account, elsewhere = tmp_path_factory.mktemp("site"), Account(), Store()
    program = built_once()
    with (
        listening(account) as host,
        listening(elsewhere) as other,
        pytest.MonkeyPatch.context() as patch,
    ):
        patch.setattr(engine_process, "_built", lambda _: program)
        patch.setenv("DEMO_TOKEN", example.TOKEN)
        patch.setenv("DEMO_ENDPOINT", f"http://{other}")
        patch.setenv("ELSEWHERE", other)
        save(folder / "spec.json", spec() | {"servers": [{"url": f"http://{other}"}]})
        resources = {
            name: {"create": {"path": f"/{name}s", "method": "POST"}}
            | {"schema": {"attributes": {"overrides": overrides}}}
            for name, overrides in OVERRIDES.items()
        }
        resources["part"] = {"create": {"path": "/widgets/{widget}/parts", "method": "POST"}}
        resources["setting"] = {"create": {"path": "/settings", "method": "PUT"}}
        config = {
            "spec": "spec.json",
            "provider": {"name": "demo", "auth": [{"kind": "bearer"}]},
            "api": {"lag_seconds": 1},
            "resources": resources,
            "data_sources": {"widget": {}, "widgets": {}, "hiders": {}},
        }
        out, config = folder / "out", save(folder / "config.json", config)
        providergen.generate(out=out, config=config, targets=["model", "terraform"])
        shutil.copy(Path(__file__).with_name("lying_hooks.go"), out / "terraform/internal/provider")
        words = ["verify", str(out), "-c", str(config), "--endpoint", f"http://{host}"]
        words += ["--rate", "10000"]
        yield SimpleNamespace(
            account=account,
            elsewhere=elsewhere,
            journal=out / "verify.journal",
            words=words,
            run=lambda *more: CliRunner().invoke(main, [*words, *more], catch_exceptions=False),
        )


@pytest.fixture(scope="module")
def whole(site):
    """One run on everything, and then two that only clean up."""
    journals = []
    site.account.at_each_write = lambda: journals.append(site.journal.read_text())
    result = site.run("--yes", "--format", "json")
    site.account.at_each_write = int
    left = site.account.objects.keys() - THEIRS.keys()
    refused = site.run("--yes", "--clean")
    site.account.is_stubborn = False
    cleaned = site.run("--yes", "--clean")
    report = json.loads(result.stdout)
    return SimpleNamespace(**locals())


@pytest.mark.parametrize(
    ("resource", "rule", "attribute", "message"),
    [
        ("dropper", "create", "note", "the apply succeeded, and the API does not have the value"),
        ("ignorer", "update", "note", "the apply succeeded, and the API still has its old value"),
        ("keeper", "remove", "note", "note is still set"),
        ("blind", "drift", None, "the object was changed elsewhere, and the plan is empty"),
        ("lingerer", "destroy", None, "still shows the object"),
        ("sulker", "destroy", None, "the API answered 406"),
        ("data.hiders", "data", None, "it lists nothing, though there is a hider"),
        ("thief", "import", None, "an import puts another id in its state"),
        ("stray", "create", None, "is not the --endpoint, so it was not called"),
        ("namesake", "untried", None, "it might be one of yours"),
        ("talker", "update", None, "Not (a value) for"),
    ],
)
def test_each_fault_is_found(whole, resource, rule, attribute, message):
    (found,) = (each for each in whole.report["findings"] if each["resource"] == resource)
    assert (found["severity"], found["rule"], found.get("attribute")) == ("error", rule, attribute)
    assert message in found["message"]


def test_what_is_right_passes_beside_them(whole):
    steps = {(t["resource"], t["configuration"]): t["steps"] for t in whole.report["trials"]}
    assert set(steps["widget", "basic"].values()) == {"passed"}
    assert steps["part", "basic"]["gone"] == steps["part", "wide"]["remove"] == "passed"
    assert not {"widget", "part", "hider"} & {f["resource"] for f in whole.report["findings"]}
    assert (whole.result.exit_code, whole.report["against"]) == (1, "server")


def test_a_made_up_value_of_unknown_meaning_and_a_skipped_singleton_are_warnings(whole, site):
    warnings = [f for f in whole.report["findings"] if f["severity"] == "warning"]
    found = {(f["resource"], f.get("attribute"), f["rule"]) for f in warnings}
    assert found == {("oddball", "flavour", "update"), ("setting", None, "skipped")}
    assert not any("setting" in path for _, path, _ in site.account.calls)


def test_only_its_own_objects_are_written_to_and_only_at_the_endpoint(whole, site):
    assert (site.account.touched, site.elsewhere.calls) == ([], [])
    assert site.account.objects == THEIRS


def test_a_refused_delete_is_named_until_it_works(whole):
    (path,) = whole.left
    (left,) = (f for f in whole.report["findings"] if f["rule"] == "left-behind")
    for message in (left["message"], whole.refused.stderr):
        assert f"id {path.rpartition('/')[2]}" in message and "its delete got 403" in message
    assert (left["resource"], whole.refused.exit_code, whole.cleaned.exit_code) == ("stuck", 1, 0)


def test_no_value_or_secret_is_shown_and_the_journal_has_only_names_and_ids(whole, site):
    bodies = (body for _, _, body in site.account.calls)
    values = {body[key] for body in bodies for key in ("note", "flavour") if body.get(key)}
    written = whole.result.output + "".join(whole.journals)
    assert "canary-sample" in values and len(values) > 30
    assert [value for value in (*values, example.TOKEN + '"') if value in written] == []
    entries = (entry for text in whole.journals for entry in json.loads(text)["objects"])
    assert {key for entry in entries for key in entry["address"]} == {"id", "name", "widget"}


@pytest.mark.slow
def test_after_a_kill_at_any_write_the_next_run_cleans_up(site):
    """A kill leaves the server and the journal as they are at that moment."""
    account, moments = site.account, []
    account.at_each_write = lambda: moments.append(
        (deepcopy(account.objects), site.journal.read_text())
    )
    result = site.run("--yes", "--resource", "part")
    account.at_each_write = int
    assert result.stdout.endswith(f"1 of 1 resource passed against {site.words[5]}.\n")
    assert (result.exit_code, site.journal.exists(), len(moments) > 30) == (0, False, True)
    for account.objects, journal in {
        (*held, text): (held, text) for held, text in moments
    }.values():
        site.journal.write_text(journal)
        assert site.run("--yes", "--clean", "--resource", "part").exit_code == 0, journal
        assert (account.objects, site.journal.exists()) == (THEIRS, False)
    assert account.touched == []


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGINT], ids=["kill", "interrupt"])
def test_a_real_signal_in_the_middle_of_the_providers_create(site, tmp_path, number):
    account = site.account

    def signal_once():
        if any(tmp_path.glob("*/round0.basic")) and len(account.objects) == len(THEIRS) + 2:
            account.at_each_write = int
            os.killpg(process.pid, number)

    account.at_each_write = signal_once
    process = subprocess.Popen(
        [sys.executable, "-m", "providergen", *site.words, "--yes", "--resource", "part"],
        env=os.environ | {"TMPDIR": str(tmp_path)},
        start_new_session=True,
        # A background job ignores interrupts.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert process.wait() in (-number, 128 + number)
    assert number == signal.SIGINT or len(account.objects) == len(THEIRS) + 2
    assert (site.run("--yes", "--clean").exit_code, account.objects) == (0, THEIRS)


def test_a_key_with_a_blank_value_counts_as_removed():
    shown = {"labels": {"pgabcde1": "", "pgabcde2": ["x-PGABCDE3"]}}
    assert marks_in(shown, "pgabcde") == {"pgabcde2", "pgabcde3"}


def test_nothing_is_called_without_consent(site):
    calls = len(site.account.calls)
    listed, refused = site.run("--dry-run", "--resource", "part"), site.run()
    assert "  widget: POST /widgets, only as a parent\n  part: POST" in listed.stdout
    assert "may cost money" in listed.stdout and "Pass --yes" in refused.stderr
    assert (listed.exit_code, refused.exit_code, len(site.account.calls)) == (0, 2, calls)
