"""Fields that only responses declare."""

from itertools import count

import pytest

from probing import Store
from small_specs import STRING, array, attributes, crud, obj, op, openapi

pytestmark = pytest.mark.targets

BOOLEAN = {"type": "boolean"}
REQUEST = obj("name", seeded=BOOLEAN, required=["name"])
RESPONSE = obj("name", id=STRING | {"readOnly": True}, seeded=BOOLEAN, pinned=BOOLEAN)
SPEC = openapi(
    crud("/widgets", RESPONSE)
    | {"POST /widgets": op(REQUEST, RESPONSE, "201"), "PATCH /widgets/{id}": op(REQUEST, RESPONSE)}
)


class Keeps(Store):
    def created(self, body):
        return {"pinned": False} | body


class DecidesItself(Store):
    """It pins an object that is not seeded, except for its first."""

    def __init__(self):
        super().__init__()
        self._made = count()

    def created(self, body):
        return body | {"pinned": next(self._made) > 0 and not body.get("seeded")}

    def updated(self, held, body):
        return super().updated(held, body) | {"pinned": held["pinned"]}


@pytest.mark.parametrize(("api", "is_settable"), [(Keeps, True), (DecidesItself, False)])
def test_a_switch_is_an_input_only_if_the_api_keeps_both_values(probe, api, is_settable):
    model = probe(SPEC, api())().build()
    assert attributes(model)["pinned"].flag.is_settable is is_settable


class NamesItself(Store):
    def created(self, body):
        return body | {"name": "given by the server"}


def test_an_object_that_the_server_names_is_deleted(probe):
    request, response = obj("note"), obj("note", "name", id=STRING | {"readOnly": True})
    writes = {"POST /widgets": op(request, response), "PATCH /widgets/{id}": op(request, response)}
    listing = {"GET /widgets": op(gives=array(response))}
    api = NamesItself()
    seen = probe(openapi(crud("/widgets", response) | writes | listing), api)().seen
    assert (seen["verdicts"]["POST /widgets"]["result"], api.objects) == ("works", {})
