import re
import shlex
import textwrap
from pathlib import Path

import pytest

import providergen
from conftest import ROOT
from providergen.model import load
from small_specs import crud, obj, op, openapi, ref, widgets

EXAMPLE = ROOT / "specs/example/spec.yaml"


def test_generate_ends_with_a_summary(cli):
    first, again = (cli("generate", EXAMPLE, "-o", "o").stdout for _ in range(2))
    assert re.search(r"4 resources, \d+ attributes\n.*\n  \d+ guesses .*\n  1 warning\n", first)
    assert re.search(r"0 files created, 0 changed, 0 removed, \d+ unchanged in o", again)


def test_only_the_targets_named_are_written(cli):
    cli("generate", EXAMPLE, "--target", "listing", "--target", "pulumi")
    assert sorted(path.name for path in Path("out").glob("[!.]*")) == ["pulumi", "schema.txt"]


def test_the_python_api_does_the_same_job(tmp_path):
    done = providergen.generate(EXAMPLE, tmp_path, name="net", targets=["model"])
    assert done.changes.created == ("model.json",)
    assert load(tmp_path / "model.json") == done.build.model
    assert done.build.model.provider.name == "net"


BROKEN = openapi(crud("/widgets", ref("Widgit")), Widget=obj("id", "name"))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, r"spec.yaml: cannot read this file: No such file"),
        ("openapi: 3.0.3\npaths: [a\ninfo: {}", r"spec.yaml:3: not valid YAML"),
        ("name: not a spec", r"spec.yaml:1: not an API spec"),
        (BROKEN, r'spec.yaml:\d+: widget: \$ref ".*Widgit" does not exist. Did you mean "Widget"'),
        (openapi({"POST /ping": op()}), r"spec.yaml: nothing to generate"),
    ],
)
def test_unusable_input_gives_one_message_and_status_2(cli, save, content, message):
    if content is not None:
        save(content)
    result = cli("generate", "spec.yaml")
    assert (result.exit_code, result.stdout, Path("out").exists()) == (2, "", False)
    assert re.fullmatch(f"error: {message}.*\n", result.stderr)


def test_a_broken_resource_costs_only_itself_unless_the_config_names_it(cli, save):
    save(openapi(crud("/gadgets", obj("id", "name")) | crud("/widgets", ref("Gone"))))
    result = cli("generate", "spec.yaml", "--target", "listing")
    assert (result.exit_code, result.stderr.count("does not exist")) == (0, 1)
    before = Path("out/schema.txt").read_text()
    assert "gadget.name" in before
    result = cli("generate", "spec.yaml", "-c", save("resources: {widget:, gadget: }", "c.yaml"))
    assert (result.exit_code, Path("out/schema.txt").read_text()) == (2, before)


def test_repeated_warnings_are_counted_unless_verbose(cli, save):
    save(widgets(**{f"a{n}": {"type": "string", "pattern": "(?!x)"} for n in range(5)}))
    assert "2 unusable-pattern" in cli("generate", "spec.yaml", "--target", "model").stderr
    assert cli("generate", "spec.yaml", "--target", "model", "-v").stderr.count("Go cannot") == 5


def test_init_writes_a_config_that_generates_the_same(cli):
    assert cli("init", EXAMPLE, "-o", "conf/acme.yaml").exit_code == 0
    text = Path("conf/acme.yaml").read_text()
    assert "#   POST /routers/search\n#   POST /routers/{routerId}/restart\n" in text
    pinned, found = providergen.build(config="conf/acme.yaml"), providergen.build(EXAMPLE)
    assert pinned.model.resources == found.model.resources
    assert pinned.model.data_sources == found.model.data_sources


def test_init_never_overwrites(cli, save):
    mine = save("mine", "c.yaml")
    assert (cli("init", EXAMPLE, "-o", mine).exit_code, mine.read_text()) == (2, "mine")


def test_init_keeps_a_specs_text_out_of_the_configs_structure(cli, save):
    odd = "/widgets\ndiscover: true #'\"\u2028"
    save(openapi(crud(odd + "/things", obj("id", "name")) | {f"POST {odd}": op()}))
    cli("init", "spec.yaml", "-o", "c.yaml")
    (thing,) = providergen.build(config="c.yaml").model.resources
    assert thing.operations["create"].path == odd + "/things"


def test_explain_cites_the_line_of_each_piece_of_evidence(cli):
    output = cli("explain", EXAMPLE, "acme_router.location.metroCode").stdout
    assert output.startswith("router.location.metro_code: string")
    assert "\nrequired (stated)\n" in output
    line = int(re.search(r"spec.yaml:(\d+) \(required_list", output)[1])
    assert EXAMPLE.read_text().splitlines()[line - 1].strip() == "required: [metroCode]"


def test_the_config_lines_from_explain_change_the_flag_and_drop_nothing(cli, save):
    lines = cli("explain", EXAMPLE, "router.labels").stdout.partition("config:\n")[2]
    config = save(textwrap.dedent(lines), "c.yaml")
    output = cli("explain", EXAMPLE, "-c", config, "router.labels").stdout
    assert re.search(r"required \(stated\)\n.*\n    .*c.yaml:8 ", output)
    assert len(providergen.build(EXAMPLE, config).model.resources) == 4


@pytest.mark.parametrize(
    ("typed", "hint"),
    [("routr", '"router"'), ("router.nam", '"name"'), ("data.routrs", '"data.routers"')],
)
def test_explain_suggests_the_nearest_name(cli, typed, hint):
    result = cli("explain", EXAMPLE, typed)
    assert (result.exit_code, f"Did you mean {hint}?" in result.stderr) == (2, True)


def test_explain_gives_the_name_that_a_request_uses_instead(cli, save):
    stored = obj("id", "name")
    operations = {"POST /widgets": op(obj("widget_name"), stored, "201")}
    spec = save(openapi(operations | {"GET /widgets/{id}": op(gives=stored)}))
    first = cli("explain", spec, "widget.name").stdout.splitlines()[0]
    assert first == 'widget.name: string, "name" in the API, "widget_name" in the create'


def test_the_lines_from_explain_guesses_satisfy_strict_and_change_no_flag(cli, save):
    assert cli("generate", EXAMPLE, "--strict", "--target", "listing").exit_code == 1
    before = re.sub(r"  guessed=\S+", "", Path("out/schema.txt").read_text())
    listed, _, lines = cli("explain", EXAMPLE, "--guesses").stdout.partition("are wrong:\n")
    assert listed.index("Guessed: required") < listed.index("Guessed: optional")
    config = save(lines, "c.yaml")
    assert cli("generate", EXAMPLE, "-c", config, "--strict", "--target", "listing").exit_code == 0
    assert Path("out/schema.txt").read_text() == before
    left = cli("explain", "-c", config, EXAMPLE, "--guesses").stdout
    assert left.startswith("No guessed flags.\n") and "overrides" not in left


@pytest.mark.parametrize(
    ("title", "name"), [("NetBox REST API", "netbox"), ("The 2nd Demo", "demo")]
)
def test_the_provider_is_named_after_the_title(build, title, name):
    assert build(widgets() | {"info": {"title": title}}).model.provider.name == name


def test_the_summarys_command_runs_as_printed(cli, save):
    config = save({"spec": str(EXAMPLE)}, "my configs/c.yaml")
    printed = cli("generate", "-c", config, "--target", "listing").stdout.splitlines()[-1]
    assert "riskiest first" in cli(*shlex.split(printed.partition("providergen ")[2])).stdout


def test_an_unused_config_and_swapped_arguments_are_pointed_out(cli, save):
    save("", "providergen.yaml")
    assert "not used without -c" in cli("generate", EXAMPLE, "--target", "listing").stderr
    assert "The spec comes first" in cli("explain", "router", EXAMPLE).stderr
