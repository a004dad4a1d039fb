"""How a running API behaves towards one resource. docs/api-differences.md has examples."""

from dataclasses import dataclass

from providergen.model.settings import ObservedFor, described, setting
from providergen.vocabulary.actions import IN_USE
from providergen.vocabulary.errors import BUSY, NOT_FOUND, TAKEN
from providergen.vocabulary.paging import (
    HAS_MORE_FIELDS,
    NEXT_PAGE_FIELDS,
    PAGE_COUNT_FIELDS,
    TOTAL_FIELDS,
)
from providergen.vocabulary.secrets import SECRET_KEY_ENDINGS
from providergen.vocabulary.states import (
    FAILED_JOB_STATES,
    JOB_RESULT_FIELDS,
    PENDING_JOB_STATES,
    READY_JOB_STATES,
)

Words = tuple[str, ...]


@dataclass(frozen=True)
class Answer:
    """A failed call, by its status and the words in its body."""

    status: tuple[int, ...] = setting((), "Any of these statuses. With none, any status.")
    words: Words = setting((), "The body has one of these phrases, in any case or punctuation.")
    unless: Words = setting((), "The body has none of these.")
    methods: Words = setting((), "The call has one of these methods. With none, any method.")
    confirm: bool = setting(False, "For `gone`: the object must also be missing from the list.")


@dataclass(frozen=True)
class Failure:
    """A 2xx response that reports an error."""

    field: str = setting("", "A dotted path in the body. Alone, any value there is a failure.")
    equals: Words = setting((), "It is a failure with one of these values.")
    not_equals: Words = setting((), "It is a failure with any other value than these.")


@dataclass(frozen=True)
class Job:
    """Work that outlasts the call which started it."""

    headers: Words = setting(
        ("Azure-AsyncOperation", "Operation-Location"),
        "Headers that hold a job's URL.",
        "The list of headers that name a job",
    )
    steps: Words = setting(
        (),
        "The calls whose response body names a job.",
        "The list of calls that start a job",
        choices=("create", "update", "delete"),
    )
    link: str = setting(
        "", "The dotted path of the job's URL in that body.", "The place of a job's URL"
    )
    id: str = setting(
        "", "The dotted path of the job's id in that body.", "The place of a job's id"
    )
    status: Words = setting(
        ("status", "state"), "Where the job has its status.", "The place of a job's status"
    )
    pending: Words = setting(
        PENDING_JOB_STATES,
        "Statuses to wait through.",
        "The list of statuses of a running job",
        order="none",
    )
    ready: Words = setting(
        READY_JOB_STATES,
        "Statuses that mean success. With none, any that is not pending or failed.",
        "The list of statuses of a finished job",
        order="none",
    )
    failed: Words = setting(
        FAILED_JOB_STATES,
        "Statuses that mean failure.",
        "The list of statuses of a failed job",
        order="none",
    )
    result: Words = setting(
        JOB_RESULT_FIELDS,
        "Where the finished job has the resource, its id or its URL.",
        "The place of a job's result",
    )
    error: Words = setting(
        ("error", "message"), "Where the job says why it failed.", "The place of a job's error"
    )


@dataclass(frozen=True)
class Paging:
    """How a list goes on. A name may be a dotted path, and is looked for at any depth."""

    style: str = setting(
        "",
        "The kind of paging. Without it, only links are followed.",
        "The style of paging",
        choices=("page", "page_from_zero", "offset", "offset_from_one", "cursor", "last_id"),
    )
    parameter: str = setting(
        "",
        "The parameter that asks for the next page.",
        "The parameter that asks for the next page",
    )
    location: str = setting(
        "query",
        "Where that parameter goes. With `query_json`, `q.page` is `page` in the JSON of `q`.",
        "The place of the paging parameter",
        choices=("query", "body", "query_json"),
    )
    size: str = setting(
        "", "The parameter that sets a page's length.", "The parameter for a page's length"
    )
    next: Words | None = setting(
        None,
        "The field or header with the next link or cursor.",
        "The place of the next page's link",
    )
    total: Words | None = setting(
        None,
        "The field or header with the list's length.",
        "The place of the list's length",
    )
    pages: Words | None = setting(
        None,
        "The field with the number of pages.",
        "The place of the number of pages",
        since="0.3",
    )
    more: Words | None = setting(
        None,
        "The field that says whether more pages follow.",
        "The place that says whether more pages follow",
    )


@dataclass(frozen=True)
class FieldMask:
    name: str = setting(
        "", "The parameter or member that lists the changed fields.", "The field mask's name"
    )
    location: str = setting(
        "query", "Where it goes.", "The field mask's place", choices=("query", "body")
    )
    is_array: bool = setting(
        False,
        "It takes an array, and not names joined by commas.",
        "The field mask is {} sent as an array.",
    )


USUAL_PAGE_MARKERS = Paging(
    next=NEXT_PAGE_FIELDS, total=TOTAL_FIELDS, pages=PAGE_COUNT_FIELDS, more=HAS_MORE_FIELDS
)


@dataclass(frozen=True)
class Wire:
    gone: tuple[Answer, ...] = setting(
        (Answer((403,), confirm=True), Answer(words=NOT_FOUND, confirm=True)),
        "Responses to a read that mean the object is gone, besides a confirmed 404 or 410.",
        "The list of answers that mean it has gone",
        adds=True,
        observed=ObservedFor.RESOURCE | ObservedFor.DATA_SOURCE,
    )
    retry: tuple[Answer, ...] = setting(
        (Answer((409, 423), BUSY, TAKEN),),
        "Responses after which the call is retried until the timeout.",
        "The list of answers after which a call is repeated",
        adds=True,
    )
    in_use: tuple[Answer, ...] = setting(
        (Answer((400, 409, 412, 422, 423), IN_USE),),
        "Refusals of a delete that may pass by themselves. It is repeated for `lag_seconds`.",
        "The list of refusals after which a delete is repeated",
        adds=True,
        observed=ObservedFor.RESOURCE,
        since="0.3",
    )
    deleted_mark: str = setting(
        "",
        "A top-level attribute that is true once the object has been deleted. A time there counts "
        "if the list lacks the object too.",
        "The attribute that says that it has been deleted",
        observed=ObservedFor.RESOURCE,
    )
    shared_list: str = setting(
        "",
        "The resource is only its own elements of this list in the object that its create changes.",
        "The list that it shares with others",
    )
    error_when: tuple[Failure, ...] = setting(
        (Failure("ok", ("false",)), Failure("success", ("false",))),
        "What makes a 2xx response a failure.",
        "The list of signs that a 2xx response is a failure",
    )
    id_from: Words = setting(
        ("body", "location", "text", "list"),
        "Where a create gives the id, in order: `body`, `location`, `text`, `list`, or a path in "
        "the response such as `$.meta.id`.",
        "The place to look for a new object's id",
        observed=ObservedFor.RESOURCE,
        order="tried",
    )
    match_by: Words = setting(
        (),
        "The attributes that find the object in the list without its id.",
        "What identifies it in the list",
        observed=ObservedFor.RESOURCE,
    )
    lists_first: bool = described(
        False, "A create {} reads the list first, to find the new id in it."
    )
    create_overwrites: bool = setting(
        False,
        "`true`: the create overwrites, so it is sent only if the object is known to be absent."
        " `false`: it never does, so duplicate names are allowed.",
        "A create is {} taken to overwrite an object that exists.",
        observed=ObservedFor.RESOURCE,
    )
    never_overwrites: bool = described(
        False, "A create is {} sent although an object has the same name.", since="0.3"
    )
    has_no_name: bool = described(False, "It is {} taken to have no name.", since="0.3")
    promises_201: bool = described(False, "A create is {} expected to answer 201.", since="0.3")
    singleton: bool = described(False, "It is {} taken for a singleton.", since="0.3")
    keep_on_destroy: bool = described(
        False, "A destroy {} forgets the object without deleting it.", since="0.3"
    )
    cloud_control: bool = described(False, "Its calls {} go to AWS Cloud Control.", since="0.3")
    created_status: int = setting(
        0,
        "The only status that means the create made something new.",
        "The status that a create must answer with",
        observed=ObservedFor.RESOURCE,
    )
    adopt_existing: bool = setting(
        False,
        "A create may take over an object that exists.",
        "A create may {} take over an object that exists.",
    )
    job: Job = setting(Job(), "How to follow a job.", observed=ObservedFor.RESOURCE)
    page_markers: Paging = described(USUAL_PAGE_MARKERS, "The usual paging", go="Paging")
    secret_keys: Words = setting(
        SECRET_KEY_ENDINGS,
        "A key of a map or of JSON that ends in one of these, in lower case and without "
        "separators, is a secret: messages hide its value, and a read may leave it out.",
        "The list of keys that are taken for secrets",
        adds=True,
        since="0.3",
    )
    lag_seconds: int = setting(
        30,
        "How long to wait for a write or a deletion to show in a read.",
        "The wait, in seconds, for a write to show",
    )
    timeout_minutes: int = setting(
        0,
        "How long a step of the resource may take, if not 20 minutes. Users' own timeouts win.",
        "The default timeout, in minutes,",
        since="0.3",
    )
    max_pages: int = setting(10_000, "The limit on a list's pages.", "The limit on a list's pages")
    max_megabytes: int = setting(
        128,
        "The size limit of a response or a list.",
        "The limit on a response's megabytes",
    )
