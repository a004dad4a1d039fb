import cProfile
import json
import pstats
import subprocess
import sys

import pytest

from providergen import InputError, limits
from small_specs import (
    STRING,
    array,
    attributes,
    built,
    crud,
    obj,
    op,
    openapi,
    ref,
    save,
    warnings,
    widgets,
)


def too_large(path):
    with path.open("wb") as stream:
        stream.truncate(limits.TOTAL_BYTES + 1)


def too_large_with_a_second_file(path):
    too_large(path.with_name("part.json"))
    save(path, widgets(part={"$ref": "part.json"}))


def nested(opening, closing, levels):
    return lambda path: save(path, opening * levels + "1" + closing * levels)


def alias_bomb(path):
    levels = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 10)}]" for n in range(1, 30))
    save(path, "\n".join(["a0: &a0 x", *levels]))


def nested_by_aliases(path):
    levels = (f"a{n}: &a{n} [*a{n - 1}]" for n in range(1, limits.NESTING + 2))
    save(path, "\n".join(["a0: &a0 x", *levels]))


def too_many_attributes(path):
    save(path, widgets(**{f"field{n}": STRING for n in range(limits.ATTRIBUTES)}))


def too_many_files(path):
    for number in range(limits.FILES):
        link = {"items": {"$ref": f"{number + 1}.json"}}
        path.with_name(f"{number}.json").write_text(json.dumps(link))
    save(path, widgets(part={"$ref": "0.json"}))


PAST_A_LIMIT = {
    "size": (too_large, "200,000,000 bytes"),
    "size in all": (too_large_with_a_second_file, "200,000,000 bytes"),
    "json nesting": (nested('{"a":', "}", limits.NESTING + 1), "200 levels"),
    "json nesting past the parser's stack": (nested("[", "]", 500_000), "200 levels"),
    "yaml nesting": (nested("{a: ", "}", 500_000), "200 levels"),
    "nesting by aliases": (nested_by_aliases, "200 levels"),
    "alias expansion": (alias_bomb, "2,000,000 values"),
    "attributes": (too_many_attributes, "10,000 attributes"),
    "files": (too_many_files, "10,000 files"),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_input_past_a_limit_is_refused(tmp_path, case):
    write, limit = PAST_A_LIMIT[case]
    write(tmp_path / "spec")
    command = [sys.executable, "-m", "providergen", "generate", "spec", "-o", "out", "--name", "a"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 2
    assert f"limit of {limit}" in run.stderr
    assert not (tmp_path / "out").exists()


def test_nesting_just_inside_the_limit_is_read(tmp_path):
    schema = STRING
    for _ in range(limits.NESTING // 2 - 3):
        schema = obj(a=schema)
    result = built(tmp_path, widgets(a=schema))
    assert attributes(result)[".".join("a" * limits.ATTRIBUTE_DEPTH)].type == "json"
    assert "JSON string" in warnings(result)


DENSE = 24


def everything_holds_everything(n):
    return obj("label", **{f"to{m}": ref(f"S{m}") for m in range(DENSE)})


def each_holds_the_next_many_times(n):
    return obj("label", **{f"to{m}": ref(f"S{n + 1}") for m in range(10)})


def each_flattens_all(n):
    return obj(
        "label", **{f"to{m}": ref(f"S{m}") | {"x-ms-client-flatten": True} for m in range(DENSE)}
    )


def each_extends_the_next_twice(n):
    return {"allOf": [ref(f"S{n + 1}"), ref(f"S{n + 1}"), obj(f"field{n}")]}


def each_doubles_the_variants(n):
    return {"allOf": [ref(f"S{n + 1}"), {"oneOf": [obj(f"a{n}"), obj(f"b{n}")]}]}


def each_is_any_of_all(n):
    return obj(f"field{n}") | {"anyOf": [ref(f"S{m}") for m in range(DENSE)]}


@pytest.mark.parametrize(
    "schema",
    [
        everything_holds_everything,
        each_holds_the_next_many_times,
        each_flattens_all,
        each_extends_the_next_twice,
        each_doubles_the_variants,
        each_is_any_of_all,
    ],
)
def test_dense_schemas_do_not_expand_exponentially(tmp_path, schema):
    schemas = {f"S{n}": schema(n) for n in range(DENSE)} | {f"S{DENSE}": obj("end")}
    found = attributes(built(tmp_path, widgets(part=ref("S0"), schemas=schemas)))
    assert {"name", "part"} <= found.keys()
    assert len(found) <= limits.NESTED_ATTRIBUTES + 1


def test_a_long_chain_of_references_costs_no_more_than_its_attribute(tmp_path):
    schemas = {f"S{n}": ref(f"S{n + 1}") for n in range(5_000)} | {"S5000": STRING}
    found = attributes(built(tmp_path, widgets(part=ref("S0"), schemas=schemas)))
    assert (found["name"].type, found["part"].type) == ("string", "json")


def test_too_much_in_all_is_refused_before_a_large_file_is_parsed(tmp_path):
    """Parsed, the first file would be a syntax error and the second never reached."""
    save(tmp_path / "parts/a.yaml", "S: {$ref: 'more/b%20c.yaml#/S'}\n]\n" + "#" * 11_000_000)
    with save(tmp_path / "parts/more/b c.yaml", "").open("wb") as stream:
        stream.truncate(limits.TOTAL_BYTES - 1)
    with pytest.raises(InputError, match="larger than the limit"):
        built(tmp_path, widgets(a={"$ref": "parts/a.yaml#/S"}))


@pytest.mark.parametrize("listed_in", ["mapping", "oneOf", "nothing"])
def test_work_grows_in_step_with_the_number_of_subtypes(tmp_path, listed_in):
    def calls(count):
        names = [f"Shape{number}" for number in range(count)]
        base = obj("id", "kind") | {"discriminator": {"propertyName": "kind"}}
        if listed_in == "mapping":
            base["discriminator"]["mapping"] = {name: name for name in names}
        elif listed_in == "oneOf":
            base["oneOf"] = list(map(ref, names))
        paths = {k: op for name in names[::50] for k, op in crud(f"/{name}", ref(name)).items()}
        subtypes = {name: {"allOf": [ref("Base"), obj("label")]} for name in names}
        profile = cProfile.Profile()
        result = profile.runcall(built, tmp_path, openapi(paths, Base=base, **subtypes))
        assert len(result.model.resources) == count // 50
        return pstats.Stats(profile).total_calls

    calls(50)  # The first run also imports.
    assert calls(2000) < 6 * calls(400)


def test_no_work_grows_with_the_square_of_the_number_of_resources(tmp_path):
    def calls(count):
        operations, schemas = {}, {}
        for number in range(count):
            name, path = f"Kind{number}", f"/groups/{{group}}/kind{number}s"
            schemas[name] = obj("id", "name", "status", "size", owner=ref("Kind0"))
            operations |= crud(path, ref(name)) | {
                f"GET {path}": op(gives=obj(value=array(ref(name)))),
                f"POST {path}": op(ref(name), obj("taskId"), "202"),
                f"PUT {path}/{{id}}/size": op(obj("size")),
            }
        profile = cProfile.Profile()
        result = profile.runcall(built, tmp_path, openapi(operations, **schemas))
        assert len(result.model.resources) == count
        return {entry.code: entry.callcount for entry in profile.getstats()}

    few, many = calls(10), calls(80)
    # Eight times the resources would be 64 times the calls.
    assert {f: n for f, n in many.items() if n > max(24 * few.get(f, 0), 2000)} == {}
