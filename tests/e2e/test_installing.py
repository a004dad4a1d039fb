"""A wheel built from a git URL, in a fresh environment outside the checkout."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from conftest import ROOT
from providergen.cli import main
from tofu import require, run
from transcripts import bash, blocks, check

pytestmark = pytest.mark.targets
PACKAGED = ["pyproject.toml", "README.md", "LICENSE", "gen", "templates"]


def copy_from_the_checkout(names, folder):
    for name in names:
        copy = shutil.copytree if (ROOT / name).is_dir() else shutil.copy
        copy(ROOT / name, folder / name)


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    home = tmp_path_factory.mktemp("install")
    (repository := home / "repository").mkdir()
    copy_from_the_checkout([*PACKAGED, ".gitignore"], repository)
    author = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    for arguments in (["init"], ["add", "."], [*author, "commit", "--no-gpg-sign", "-m", "All"]):
        run("git", *arguments, cwd=repository)
    run(sys.executable, "-m", "venv", "--without-pip", "venv", cwd=home)
    pip = [sys.executable, "-m", "pip"]
    run(*pip, "wheel", "--no-deps", f"git+{repository.as_uri()}", cwd=home)
    run(*pip, "--python", "venv", "install", "--no-compile", *home.glob("*.whl"), cwd=home)
    shutil.rmtree(repository)
    shutil.copytree(ROOT / "specs/example", home, dirs_exist_ok=True)
    return home


def test_the_readmes_first_command_sets_itself_up_once(tmp_path):
    copy_from_the_checkout([*PACKAGED, "run.py", "specs"], tmp_path)
    command = blocks((ROOT / "README.md").read_text(encoding="utf-8"), "sh")[0].splitlines()[0]
    only_python = Path(sys.base_prefix, "bin")
    first, second = (bash(command, tmp_path, scripts=only_python) for _ in range(2))
    assert (first.returncode, second.returncode) == (0, 0), first.stdout + second.stdout
    assert "Installing" in first.stdout and "Installing" not in second.stdout
    assert "4 resources" in first.stdout and (tmp_path / "build/terraform/main.go").exists()


def test_every_command_works(installed):
    (installed / "calls.har").write_text(json.dumps({"log": {"entries": [LISTING]}}))
    (installed / "published.json").write_text(json.dumps(PUBLISHED))
    commands = {
        "generate -c config.yaml": (0, "4 resources"),
        "generate -c config.yaml --target openapi --target python": (0, "files created"),
        "init spec.yaml": (0, "resources:"),
        "explain spec.yaml router.name": (0, "required"),
        "diff out spec.yaml -c config.yaml": (0, "No changes"),
        "lint spec.yaml --format html": (0, "Acme Network API"),
        "observe spec.yaml --traffic calls.har -o seen.yaml": (0, "seen.yaml"),
        "audit spec.yaml --schema published.json": (0, "name: Published as computed"),
        "schema": (0, "json-schema.org"),
        "verify out -c config.yaml": (2, "PATH"),
        "probe -c config.yaml --endpoint http://127.0.0.1:1 -o seen.yaml --yes": (2, "PATH"),
    }
    assert {command.split()[0] for command in commands} == set(main.commands)
    scripts = installed / "venv/bin"
    for command, (status, text) in commands.items():
        arguments = [str(scripts / "providergen"), *command.split()]
        done = run(
            *arguments, cwd=installed, env={"PATH": str(scripts), "PYTHONPATH": ""}, check=False
        )
        assert (done.returncode, text in done.stdout + done.stderr) == (status, True), done


def test_the_wheel_generates_what_the_checkout_does(installed):
    arguments = ["generate", "-c", "config.yaml", "-o", ROOT / "out/example", "--check"]
    assert (
        "up to date"
        in run(str(installed / "venv/bin/providergen"), *arguments, cwd=installed).stdout
    )


@pytest.mark.parametrize(
    "page", [pytest.param("README.md", marks=pytest.mark.slow), "docs/tutorial.md"]
)
def test_a_newcomers_path(installed, page, tmp_path):
    require("go"), require("tofu")
    shutil.copytree(ROOT / "specs", tmp_path / "specs")
    check(ROOT / page, tmp_path, installed / "venv/bin")


LISTING = {
    "request": {"method": "GET", "url": "http://127.0.0.1/v2/routers", "headers": []},
    "response": {
        "status": 200,
        "headers": [],
        "content": {"mimeType": "application/json", "text": '{"data": [{"name": "a"}]}'},
    },
}
ROUTER = {"block": {"attributes": {"name": {"type": "string", "computed": True}}}}
PUBLISHED = {
    "provider_schemas": {"example.com/acme/acme": {"resource_schemas": {"acme_router": ROUTER}}}
}
