"""The long runs of templates/go/internal/simulation, and the scripts that each once did damage."""

import json
import shlex
import sys
from pathlib import Path

import pytest

import tofu
from conftest import ROOT

MODULE = ROOT / "templates/go"
SEEDS, SEEDS_IN_A_RUN = 100_000, 10_000

# The guarantee that breaks, and the edit that takes one of its checks out of the engine.
MUTANTS = {
    "no look before a create": (
        "Only ours",
        "engine/ownership.go",
        "case c.Wire.AdoptExisting && !c.Wire.ListsFirst:",
        "case true:",
    ),
    "no look before a rename": (
        "Only ours",
        "engine/before_write.go",
        "if errors.As(err, new(existsError)) {",
        "if errors.As(err, new(existsError)) && false {",
    ),
    "no search after a create without an answer": (
        "Nothing lost",
        "engine/create.go",
        "if !client.AsError(err).MayHaveHappened && sends == 1 {",
        "if sends == 1 {",
    ),
    "no memory of an object that may have moved": (
        "Nothing lost",
        "engine/read_back.go",
        "u.result.Memory.Sought = u.soughtAfter(w)",
        "",
    ),
    "no proof of a 404": (
        "Gone needs proof",
        "engine/fetch.go",
        "c.proveGone(ctx, err, values)",
        "ErrGone",
    ),
    "no read after a delete": (
        "Gone needs proof",
        "engine/delete.go",
        "case !errors.Is(err, errStillThere):",
        "case func() bool { err = nil; return true }():",
    ),
    "no comparison of the reads round a write": (
        "Only what the plan showed",
        "engine/side_effects.go",
        "case isSame:",
        "case true, isSame:",
    ),
    "no ETag": (
        "Only what the plan showed",
        "engine/send_update.go",
        "if isConditional {",
        "if isConditional && false {",
    ),
    "no comparison of the read with the plan": (
        "State is true",
        "engine/compare.go",
        "if c.isRewrite(d, change.Prior) {",
        "if true {",
    ),
    "no hiding": (
        "Secrets stay secret",
        "client/client.go",
        "if !slices.Contains(c.secrets, secret) {",
        "if false {",
    ),
    "no care for masks": (
        "Secrets stay secret",
        "wire/masks.go",
        "return !isUsableSecret(got)",
        "return false",
    ),
}


def simulate(*options, before=()):
    command = "test", *before, "./internal/simulation", "-count=1", "-timeout=30m", *options
    return tofu.run("go", *command, cwd=MODULE, check=False)


@pytest.mark.simulation
@pytest.mark.parametrize("first", range(0, SEEDS, SEEDS_IN_A_RUN))
def test_no_guarantee_breaks(first):
    done = simulate(f"-first={first}", f"-seeds={SEEDS_IN_A_RUN}")
    assert done.returncode == 0, done.stdout


@pytest.mark.simulation
@pytest.mark.parametrize("name", MUTANTS)
def test_a_guarantee_breaks_without_its_check(name, tmp_path):
    guarantee, file, check, without = MUTANTS[name]
    source, mutant = MODULE / "internal" / file, tmp_path / "mutant.go"
    mutant.write_text(source.read_text(encoding="utf-8").replace(check, without), encoding="utf-8")
    (tmp_path / "overlay.json").write_text(json.dumps({"Replace": {str(source): str(mutant)}}))
    done = simulate(before=["-vet=off", "-overlay", tmp_path / "overlay.json"])
    assert f"{guarantee}: " in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("name", MUTANTS)
def test_each_mutant_still_fits_the_engine(name):
    _, file, check, _ = MUTANTS[name]
    assert (MODULE / "internal" / file).read_text(encoding="utf-8").count(check) == 1


@pytest.mark.simulation
def test_no_safety_script_finds_damage():
    command = shlex.quote(str(Path(sys.executable).with_name("providergen")))
    scripts = [p for p in sorted((ROOT / "checks/safety").glob("*.py")) if p.stem != "harness"]
    runs = {
        p.stem: tofu.run(sys.executable, "-B", p, command, cwd=ROOT, check=False) for p in scripts
    }
    assert len(runs) >= 20
    assert {name: done.stdout for name, done in runs.items() if done.returncode} == {}
