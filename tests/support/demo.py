"""The provider of specs/runtime, built once, with hooks.go added by hand."""

import shutil
from functools import cache
from pathlib import Path

import pytest

import providergen
import tofu
from mock_api import MockApi

SPECS = Path(__file__).parents[2] / "specs"
TOKEN = "token-51f0c2"


@cache
def _built(base):
    out = base / "demo"
    providergen.generate(out=out, config=SPECS / "runtime/config.yaml")
    shutil.copy(Path(__file__).with_name("hooks.go"), out / "terraform/internal/provider")
    # The hooks have to survive this.
    providergen.generate(out=out, config=SPECS / "runtime/config.yaml")
    return tofu.build(out)


@pytest.fixture
def api():
    with MockApi() as server:
        server.lists.add("/notes")
        yield server


@pytest.fixture
def space(tmp_path_factory, api):
    provider = _built(tmp_path_factory.getbasetemp())
    return provider.workspace(DEMO_ENDPOINT=api.url, DEMO_TOKEN=TOKEN)


def block(kind, *lines):
    return "\n".join([f'resource "{kind}" "it" {{', *lines, "}", ""])


def note(*lines, title="a"):
    return block("demo_note", f'title = "{title}"', *lines)


def server(*lines, name="a"):
    return block("demo_server", f'name = "{name}"', *lines)
