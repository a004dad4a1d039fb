"""The probe finds the job that a create starts, whatever the API calls it and its statuses."""

import time
from dataclasses import dataclass, field

import pytest

from probing import Refusal, Store
from small_specs import STRING, crud, obj, op, openapi, ref, resource

pytestmark = pytest.mark.targets

SECONDS_OF_WORK = 0.4


def spec(answer, status="202", read="/errands/{ref}", job=None):
    """With no list, so that only the job can give the id."""
    widget = obj("name", id=STRING | {"readOnly": True}, required=["name"])
    calls = crud("/widgets", ref("Widget")) | {
        "POST /widgets": op(ref("Widget"), answer, status),
        "GET /regions/{code}": op(gives=obj("code")),
    }
    return openapi(calls | ({f"GET {read}": op(gives=job or obj())} if read else {}), Widget=widget)


@dataclass
class Errands(Store):
    """`answers` makes the create's answer from a job's id, and `ends` the job's last from the
    object's. The object exists only once the job has ended."""

    answers: object
    runs: dict
    ends: object
    collection: str = "/errands"
    first_seconds: float = SECONDS_OF_WORK
    jobs: dict = field(default_factory=dict)

    def __post_init__(self):
        super().__init__()

    def answer(self, method, path, query, body):
        for job in self.jobs.values():
            if "made" not in job and time.monotonic() > job["due"]:
                job["made"] = self.create("/widgets", job["body"])["id"]
        if (method, path) == ("POST", "/widgets"):
            own, seconds = f"e{len(self.jobs)}", (
                SECONDS_OF_WORK if self.jobs else self.first_seconds
            )
            self.jobs[f"{self.collection}/{own}"] = {
                "due": time.monotonic() + seconds,
                "body": body,
            }
            return self.answers(own)
        if path in self.jobs:
            job = self.jobs[path]
            answer = self.ends(job["made"]) if "made" in job else self.runs
            return (303, None, {"Location": answer}) if isinstance(answer, str) else (200, answer)
        if path == "/widgets":
            raise Refusal(405, "No list")
        return super().answer(method, path, query, body)


def probed(probe, described, server):
    result = probe(described, server)()
    assert (result.exit_code, server.objects) == (0, {}), result.output
    assert result.seen["verdicts"]["POST /widgets"]["result"] == "works"
    return resource(result.build())


def with_task(probe, running, finished, **options):
    """The spec shows this job, but not its statuses."""
    server = Errands(
        lambda own: (202, {"task_id": own}),
        {"status": running},
        lambda made: {"status": finished, "resource_id": made},
        collection="/tasks",
        **options,
    )
    described = spec(obj("task_id"), read="/tasks/{id}", job=obj("status", "resource_id"))
    return probed(probe, described, server)


def test_an_id_that_no_list_of_words_has(probe):
    server = Errands(
        lambda own: (202, {"note": "taken", "slip": own}),
        {"sort": "widget", "stage": "oven"},
        lambda made: {"sort": "widget", "stage": "served", "dish": {"key": made}},
        first_seconds=2,
    )
    widget = probed(probe, spec(obj("note", "slip")), server)
    job = widget.wire.job
    assert str(widget.job_read) == "GET /errands/{ref}"
    assert (job.id, job.status, job.result) == ("slip", ("stage",), ("dish.key",))
    assert (job.pending[0], job.ready[0]) == ("oven", "served")
    assert job.steps == ("create", "update", "delete")


def test_a_link_that_the_spec_lacks(probe):
    server = Errands(
        lambda own: (200, {"see": {"here": f"/errands/{own}"}}),
        {"over": False},
        lambda made: {"over": True, "at": f"/widgets/{made}"},
        first_seconds=2,
    )
    job = probed(probe, spec(None, "200", read=""), server).wire.job
    assert (job.link, job.status, job.result) == ("see.here", ("over",), ("at",))
    assert (job.pending[0], job.ready[0]) == ("false", "true")


def test_a_job_that_the_spec_takes_for_the_object_and_that_redirects_to_it(probe):
    server = Errands(
        lambda own: (200, {"id": own}),
        {"status": "warm"},
        lambda made: f"/widgets/{made}",
        first_seconds=4,
    )
    server.created = lambda body: body | {"status": "running"}
    job = probed(probe, spec(ref("Widget"), "200"), server).wire.job
    assert (job.id, job.steps, job.pending[0]) == ("id", ("create",), "warm")
    assert "running" not in job.ready


def test_a_known_job_that_ends_with_an_unknown_word(probe):
    job = with_task(probe, "running", "live", first_seconds=2).wire.job
    assert job.ready[0] == "live" and "running" not in job.ready


def test_an_unknown_word_of_a_slow_job_is_not_taken_for_success(probe):
    job = with_task(probe, "active", "done", first_seconds=12).wire.job
    assert job.pending[0] == "active" and "active" not in job.ready


def test_a_job_in_the_location_with_unknown_words(probe):
    server = Errands(
        lambda own: (202, None, {"Location": f"/errands/{own}"}),
        {"state": "warm"},
        lambda made: {"state": "done", "gave": made},
        first_seconds=2,
    )
    job = probed(probe, spec(None), server).wire.job
    assert (job.pending[0], job.result, job.steps) == ("warm", ("gave",), ())


def test_a_job_that_the_provider_can_follow_adds_no_setting(probe):
    widget = with_task(probe, "running", "done")
    assert [reason.rule for reason in widget.reasons if reason.about == "job"] == ["job"]


def test_a_job_that_names_another_object_is_not_believed(probe):
    server = Errands(
        lambda own: (202, {"slip": own}), {"stage": "oven"}, lambda _: {"stage": "done", "of": "w1"}
    )
    server.create("/widgets", {"name": "theirs"})
    result = probe(spec(obj("slip")), server)()
    assert result.exit_code == 1 and "left on the server" in result.output
    assert server.objects["/widgets/w1"] == {"name": "theirs", "id": "w1"}
    assert "job" not in result.seen.get("settings", {}).get("POST /widgets", {})
