"""A job that a write names in its response's body, and how to follow it."""

from dataclasses import replace
from typing import NamedTuple

from providergen.graph import Route
from providergen.infer.wire.decision import Decision, guess
from providergen.infer.wire.learnt import observed_setting
from providergen.infer.wire.paging import members_within
from providergen.infer.wire.settings import ResourceDraft, infers
from providergen.model import Job, Wire
from providergen.naming import ID_WORDS, fold, is_id, words
from providergen.spec import Kind, Schema, SpecOperation
from providergen.vocabulary.fields import LINK_WORDS
from providergen.vocabulary.states import (
    JOB_NOUNS,
    JOB_RESULT_WORDS,
    JOB_STATUS_FIELDS,
    MORE_FAILED_JOB_STATES,
    MORE_READY_JOB_STATES,
)

_USUAL = Job()


class NamedJob(NamedTuple):
    id: str
    link: str
    read: SpecOperation | None


def named_job(draft: ResourceDraft, operation: SpecOperation) -> NamedJob | None:
    """The job in a write's response, if the spec also shows how to ask about it."""
    subject, response = draft.root.subject, operation.response
    if not response or operation.method == "GET" or JOB_NOUNS.intersection(words(subject.noun)):
        return None
    stored = subject.lifecycle.stored
    own = stored.names if stored and not stored.envelope else set()
    if stored and response.schema.identity == stored.body.schema.identity:
        return None
    reads = subject.context.job_reads
    for read, job in reads.by_response.get(response.schema.identity, []):
        names = (*ID_WORDS, *(f"{Route.of(read.path).noun}{w}" for w in ID_WORDS), "name")
        if member := next((job.schema.by_fold[n][0] for n in names if n in job.names), None):
            return NamedJob(".".join((*job.envelope, *member.key)), "", read)
    is_accepted = "202" in operation.statuses
    for path, schema in members_within(response.schema, 3):
        parts = [word for step in path for word in words(step)]
        if not schema.kind.is_scalar or fold(path[0]) in own or not parts:
            continue
        about, dotted = parts[-2] if len(parts) > 1 else "", ".".join(path)
        if parts[-1] in LINK_WORDS and (
            about in JOB_NOUNS or (is_accepted and about in ("poll", "status"))
        ):
            return NamedJob("", dotted, None)
        noun = about if is_id(path[-1]) else parts[-1]
        # Whatever a 202 names, and the API can read with a status, is the work under way.
        if noun in reads.by_noun and (noun in JOB_NOUNS or is_accepted):
            return NamedJob(dotted, "", reads.by_noun[noun])
    return None


def job_read(draft: ResourceDraft) -> SpecOperation | None:
    context, lifecycle = draft.root.subject.context, draft.root.subject.lifecycle
    seen = observed_setting(context, lifecycle, "job_read")
    if seen and seen.method == "GET" and (read := context.discovery.operation("GET", seen.path)):
        return read
    jobs = (named_job(draft, op) for op in lifecycle.operations.values())
    return next((found.read for found in jobs if found and found.read), None)


@infers(Wire)
def job(draft: ResourceDraft) -> Decision | None:
    operations = draft.root.subject.lifecycle.operations
    jobs = {step: named_job(draft, write) for step, write in operations.items() if step != "read"}
    named = {step: found for step, found in jobs.items() if found}
    if not named:
        return None
    step, first = next(iter(named.items()))
    steps = tuple(step for step, other in named.items() if other == first)
    found = replace(_USUAL, steps=steps, id=first.id, link=first.link)
    if first.read and first.read.response:
        found = _described(found, first.read.response.schema, draft.root.subject.noun)
    return guess(found, "The response names a job.", operations[step].at, [{"steps": []}])


def _described(found: Job, schema: Schema, noun: str) -> Job:
    """With the places and statuses that the job's own schema has."""
    results, objects, statuses = [], [], []
    for path, member in sorted(
        members_within(schema, 3), key=lambda found_member: ".".join(found_member[0]).count(".")
    ):
        dotted, name = ".".join(path), words(path[-1])
        last_word = name[-1] if name else ""
        if last_word in (*ID_WORDS, *LINK_WORDS) and {*JOB_RESULT_WORDS, *words(noun)} & set(
            words(dotted)
        ):
            results.append(dotted)
        if name == words(noun):
            objects.append(dotted)
        if last_word in JOB_STATUS_FIELDS and member.kind.is_scalar:
            statuses.append((dotted, member))
    found = replace(found, result=tuple(dict.fromkeys((*results, *objects, *found.result))))
    return _with_status(found, *statuses[0]) if statuses else found


def _with_status(found: Job, path: str, status: Schema) -> Job:
    values = ["true", "false"] if status.kind is Kind.BOOLEAN else list(map(str, status.enum))
    ready = tuple(v for v in values if fold(v) in {*map(fold, found.ready), *MORE_READY_JOB_STATES})
    failed = tuple(
        v for v in values if fold(v) in {*map(fold, found.failed), *MORE_FAILED_JOB_STATES}
    )
    pending = tuple(value for value in values if value not in ready + failed)
    found = replace(found, status=(path,))
    if not ready:
        return found
    return replace(found, pending=pending, ready=ready, failed=failed or found.failed)
