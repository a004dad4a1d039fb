import subprocess
import sys

import pytest

from hand_built import attribute, model, resource
from providergen.emit import TARGETS, emit
from providergen.findings import InputError
from providergen.model import Certainty, Operation, load

GUESSED = Certainty.GUESSED


def listing(built):
    """Without the legend."""
    return emit(built, "listing")["schema.txt"].partition("\n\n")[2]


def test_every_attribute_has_one_line():
    read = Operation("GET", "/routers/{id}")
    create = Operation("POST", "/routers")
    router = resource(
        "router",
        attribute("key", sensitive=True, sensitive_certainty=GUESSED, certainty=GUESSED),
        attribute("sites", "list object", "required", attribute("code", replace=True)),
        attribute("up", "boolean", "optional_computed", default=False, description="Not listed."),
        operations={"read": read, "update": None, "create": create},
    )
    source = resource(
        "router", attribute("tags", "map list string", "computed"), operations={"read": read}
    )
    built = model(router, data_sources=[source], attributes=(attribute("token", sensitive=True),))
    assert listing(built) == (
        "# provider demo\n"
        "provider:token  string  optional  sensitive\n"
        "\n"
        "# resource router\n"
        "#   create POST /routers\n"
        "#   read GET /routers/{id}\n"
        "router.key  string  optional  sensitive  guessed=optional,sensitive\n"
        "router.sites  list(object)  required\n"
        "router.sites.code  string  optional  replace\n"
        "router.up  boolean  optional_computed  default=false\n"
        "\n"
        "# data router\n"
        "#   read GET /routers/{id}\n"
        "data:router.tags  map(list(string))  computed\n"
    )


@pytest.mark.parametrize(
    ("decided", "shown"),
    [
        ({"replace_certainty": GUESSED}, "guessed=updates_in_place"),
        ({"replace_certainty": GUESSED, "replace": True}, "replace  guessed=replace"),
        ({"replace_certainty": GUESSED, "on_change": "refuse"}, "guessed=no_replace"),
        ({"sensitive_certainty": GUESSED}, "guessed=not_sensitive"),
    ],
)
def test_a_guess_is_named_by_its_answer(decided, shown):
    built = model(resource("a", attribute("b", **decided)))
    assert listing(built).splitlines()[-1] == f"a.b  string  optional  {shown}"


def test_a_data_source_spells_out_only_the_objects_that_its_resource_lacks():
    def site(flag, *members):
        return attribute("site", "object", flag, *(attribute(m, "string", flag) for m in members))

    items = attribute("items", "list object", "computed", site("computed", "code"))
    sources = [
        resource("router", site("computed", "code", "zone")),
        resource("routers", items),
        resource("search", site("computed", "code")),
    ]
    built = model(resource("router", site("optional", "code")), data_sources=sources)
    assert [line for line in listing(built).splitlines() if line.startswith("data:")] == [
        "data:router.site  object  computed",
        "data:router.site.code  string  computed",
        "data:router.site.zone  string  computed",
        "data:routers.items  list(object)  computed",
        "data:routers.items.site  object  computed  members_as=router.site",
        "data:search.site  object  computed",
        "data:search.site.code  string  computed",
    ]


def test_a_new_attribute_is_a_one_line_diff():
    before = listing(model(resource("a", attribute("b"))))
    after = listing(model(resource("a", attribute("b"), attribute("much_longer", "set integer"))))
    assert after == before + "a.much_longer  set(integer)  optional\n"


def test_text_from_the_spec_cannot_add_a_line():
    operations = {"create": Operation("POST", "/a\nb\x1b")}
    built = model(resource("a", attribute("b", default='é"\n\u2028'), operations=operations))
    assert listing(built).splitlines()[3:] == [
        r"#   create POST /a\nb\x1b",
        r'a.b  string  optional  default="é\"\n\u2028"',
    ]


def test_the_model_target_reads_back(tmp_path):
    built = model(resource("a", attribute("b")))
    (tmp_path / "model.json").write_text(emit(built, "model")["model.json"])
    assert load(tmp_path / "model.json") == built


def test_an_unknown_target_names_the_nearest():
    assert TARGETS == ("model", "listing", "terraform", "pulumi")
    with pytest.raises(InputError, match='Did you mean "pulumi"'):
        emit(model(), "pulumy")


def test_emitters_load_only_when_used():
    code = "import sys, providergen.emit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if name.startswith("providergen.emit.")] == []
