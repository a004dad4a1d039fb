"""Where a job has its status, and what each status means, from the answers that it gave."""

import json
from typing import Any

from providergen.document import dig
from providergen.model import Job
from providergen.naming import fold, words
from providergen.observations.records import WirePath
from providergen.traffic.settings import is_state_value, places_in
from providergen.vocabulary.states import (
    FAILED_OUTCOMES,
    JOB_STATUS_FIELDS,
    MORE_FAILED_JOB_STATES,
    MORE_READY_JOB_STATES,
    PROGRESS_VALUE,
    READY_STATES,
)


def status_words(job: Job, answers: list[Any]) -> dict[str, Any]:
    """The keys of `job` that these answers of a successful job correct."""
    place = _status_place(job, answers)
    seen = _statuses(answers, place)
    if not seen or is_known_to_run(job, answers) or _says_failed(job, seen[-1]):
        return {}
    found: dict[str, Any] = {} if ".".join(place) in job.status else {"status": [".".join(place)]}
    # The last answer has none if it is a redirect.
    ready = _statuses(answers[-1:], place)
    for key, listed in (("pending", [s for s in seen if s not in ready]), ("ready", ready)):
        known = getattr(job, key)
        new = [status for status in dict.fromkeys(listed) if fold(status) not in map(fold, known)]
        if new:
            found[key] = [*new, *known]
    return found


def is_known_to_run(job: Job, answers: list[Any]) -> bool:
    return any(
        (fold(status) in map(fold, job.pending) or PROGRESS_VALUE.search(status.lower()))
        and not _says_failed(job, status)
        for status in _statuses(answers[-1:], _status_place(job, answers))
    )


def is_unknown(job: Job, answers: list[Any]) -> bool:
    """An `active` object is ready, and an `active` job may not be."""
    successes = (READY_STATES | MORE_READY_JOB_STATES) - {"active"}
    return any(
        fold(status) not in successes and not _says_failed(job, status)
        for status in _statuses(answers[-1:], _status_place(job, answers))
    )


def _says_failed(job: Job, status: str) -> bool:
    failures = {*map(fold, job.failed), *FAILED_OUTCOMES, *MORE_FAILED_JOB_STATES}
    return not failures.isdisjoint((fold(status), *words(status)))


def _status_place(job: Job, answers: list[Any]) -> WirePath:
    """The word that changes, or else one that is called like a status."""
    places = [path for path, _ in places_in(answers[0]) if _statuses(answers[:1], path)]
    changing = [path for path in places if len(set(_statuses(answers, path))) > 1]
    likely = changing or places
    named = [path for path in likely if ".".join(path) in job.status]
    named += [path for path in likely if not JOB_STATUS_FIELDS.isdisjoint(words(path[-1]))]
    return next(iter(named or changing), ())


def _statuses(answers: list[Any], place: WirePath) -> list[str]:
    values = (dig(answer, place) for answer in answers if place)
    return [
        json.dumps(value) if isinstance(value, bool) else value
        for value in values
        if isinstance(value, bool) or is_state_value(value)
    ]
