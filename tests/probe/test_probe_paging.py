"""The probe finds how a list goes on, whatever its parameters are called."""

import pytest

from probing import Refusal, Store
from providergen.model import Paging
from small_specs import INTEGER, STRING, array, crud, obj, op, openapi, ref, resource

pytestmark = pytest.mark.targets

LONGEST_PAGE = 3


def spec(**parameters):
    declared = [{"name": name, "in": "query", "schema": kind} for name, kind in parameters.items()]
    listing = op(gives=obj(items=array(ref("Widget"))), parameters=declared)
    widget = obj("name", "note", id=STRING | {"readOnly": True}, required=["name"])
    return openapi(crud("/widgets", ref("Widget")) | {"GET /widgets": listing}, Widget=widget)


class Paged(Store):
    """`start` turns the parameter's value into the index of the page's first item."""

    def __init__(self, parameter, start, theirs):
        super().__init__()
        self._parameter, self._start = parameter, start
        for number in range(theirs):
            self.create("/widgets", {"name": f"theirs-{number}", "rank": number})
        self.theirs = dict(self.objects)

    def answer(self, method, path, query, body):
        status, answer = super().answer(method, path, query, body)
        if (method, path) != ("GET", "/widgets"):
            return status, answer
        length, position = int(query.get("batch", query.get("limit", LONGEST_PAGE))), 0
        if self._parameter in query:
            try:
                position = self._start(query[self._parameter], length, [o["id"] for o in answer])
            except ValueError as error:
                raise Refusal(400, "Bad position") from error
        if "rank" in query:
            answer = [item for item in answer if str(item.get("rank")) == query["rank"]]
        ticket = f"t{position + length}" if position + length < len(answer) else ""
        return 200, {"kind": "List", "items": answer[position:][:length], "at": {"ticket": ticket}}


STARTS = {
    "offset": lambda given, length, ids: int(given),
    "offset_from_one": lambda given, length, ids: int(given) - 1,
    "page": lambda given, length, ids: (int(given) - 1) * length,
    "page_from_zero": lambda given, length, ids: int(given) * length,
    "cursor": lambda given, length, ids: int(given.removeprefix("t")),
    "last_id": lambda given, length, ids: ids.index(given) + 1,
}


def probed(probe, described, server):
    result = probe(described, server)()
    assert (result.exit_code, server.objects) == (0, server.theirs), result.output
    return result.build()


@pytest.mark.parametrize("style", STARTS)
def test_a_parameter_with_a_name_that_no_list_of_words_has(probe, style):
    kind = STRING if style in ("cursor", "last_id") else INTEGER
    described = spec(colour=STRING, depth=INTEGER, spot=kind, batch=INTEGER)
    built = probed(probe, described, Paged("spot", STARTS[style], theirs=0))
    marker = ("at.ticket",) if style == "cursor" else None
    wanted = Paging(style, "spot", "query", "batch", marker)
    assert resource(built).listing.paging == wanted
    (listed,) = (d for d in built.model.data_sources if d.operations["read"].returns_list)
    assert listed.operations["read"].paging == wanted


class Searched(Paged):
    def answer(self, method, path, query, body):
        if path == "/widgets/search":
            return super().answer("GET", "/widgets", body, None)
        return super().answer(method, path, query, body)


@pytest.mark.parametrize("style", STARTS)
def test_a_member_of_the_body_of_a_search(probe, style):
    described = spec()
    asked = obj("colour", spot=STRING if style in ("cursor", "last_id") else INTEGER, batch=INTEGER)
    del described["paths"]["/widgets"]["get"]
    described["paths"]["/widgets/search"] = {"post": op(asked, obj(items=array(ref("Widget"))))}
    built = probed(probe, described, Searched("spot", STARTS[style], theirs=0))
    marker = ("at.ticket",) if style == "cursor" else None
    assert resource(built).listing.paging == Paging(style, "spot", "body", "batch", marker)


def test_a_wrong_guess_is_put_right_where_the_list_is_longer_than_a_page(probe):
    server = Paged("offset", STARTS["page_from_zero"], theirs=7)
    for held in server.objects.values():
        del held["rank"]
    built = probed(probe, spec(offset=INTEGER, limit=INTEGER), server)
    assert resource(built).listing.paging == Paging("page_from_zero", "offset", "query", "limit")


def test_a_right_guess_is_settled(probe):
    built = probed(probe, spec(page=INTEGER, limit=INTEGER), Paged("page", STARTS["page"], 0))
    reasons = [r.rule for r in resource(built).reasons if r.about == "list.paging"]
    assert reasons == ["paging", "seen"]


def test_a_filter_that_happens_to_skip_the_first_item_is_not_paging(probe):
    server = Paged("", None, theirs=1)
    server.created = lambda body: body | {"rank": 1}
    built = probed(probe, spec(rank=INTEGER), server)
    assert resource(built).listing.paging is None
