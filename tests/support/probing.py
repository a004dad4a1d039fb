"""Runs `probe` against an API that a test writes, on the example's HTTP server."""

import importlib.util
import threading
from copy import deepcopy
from functools import cache
from itertools import count

import pytest
import yaml

import providergen
import tofu
from conftest import ROOT
from providergen.sandbox import engine_process

_source = importlib.util.spec_from_file_location("example", ROOT / "specs/example/server.py")
example = importlib.util.module_from_spec(_source)
_source.loader.exec_module(example)
Refusal = example.Refusal


class Store:
    """Collections at any depth, with ids of its own. A test overrides what its API does wrong."""

    def __init__(self):
        self.objects, self.calls, self._ids = {}, [], count(1)

    def answer(self, method, path, query, body):
        self.calls.append((method, path, deepcopy(body)))
        is_collection = path.count("/") % 2 == 1
        if is_collection and method == "GET":
            found = [o for at, o in self.objects.items() if at.rpartition("/")[0] == path]
            return 200, self.wrapped(list(map(self.shown, found)))
        if is_collection:
            return 201, self.wrapped(self.shown(self.create(path, body)))
        if path not in self.objects:
            raise self.missing(path)
        if method == "DELETE":
            self.delete(path)
            return 204, None
        if method != "GET":
            self.objects[path] = self.updated(self.objects[path], body)
        return 200, self.wrapped(self.shown(self.objects[path]))

    def create(self, collection, body):
        new = self.created(body) | {"id": f"w{next(self._ids)}"}
        self.objects[f"{collection}/{new['id']}"] = new
        return new

    def created(self, body):
        return body

    def updated(self, held, body):
        return {key: value for key, value in (held | body).items() if value is not None}

    def delete(self, path):
        del self.objects[path]

    def shown(self, held):
        return held

    def wrapped(self, body):
        return body

    def missing(self, path):
        return Refusal(404, "Not found")


@pytest.fixture(scope="session")
def built_once(tmp_path_factory):
    tofu.require("go")
    return cache(lambda build=engine_process._built: build(tmp_path_factory.mktemp("caller")))


@pytest.fixture
def serve():
    servers = []

    def start(api):
        servers.append(server := example.listening(0, api))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        return f"http://127.0.0.1:{server.server_port}"

    yield start
    for server in servers:
        server.shutdown()
        server.server_close()


@pytest.fixture
def probe(built_once, serve, cli, save, tmp_path, monkeypatch):
    """Sets up an API with its spec, and returns what runs the command on it."""
    program = built_once()
    monkeypatch.setattr(engine_process, "_built", lambda _: program)
    monkeypatch.setenv("DEMO_TOKEN", example.TOKEN)

    def prepare(spec, api, **config):
        provider = {"name": "demo", "auth": [{"kind": "bearer"}]}
        usual = {"spec": str(save(spec)), "observations": "seen.yaml", "discover": True}
        save(usual | {"provider": provider} | config, "config.yaml")
        words = ("probe", "-c", "config.yaml", "-o", "seen.yaml", "--endpoint", serve(api))

        def run(*options, yes=True):
            result = cli(*words, "--rate", "10000", *options, *(["--yes"] if yes else []))
            if (tmp_path / "seen.yaml").exists():
                result.seen = yaml.safe_load((tmp_path / "seen.yaml").read_text())
                result.build = lambda: providergen.build(config=tmp_path / "config.yaml")
            return result

        run.words = words
        return run

    return prepare


def samples(**by_resource):
    return {
        name: {
            "schema": {"attributes": {"overrides": {k: {"sample": v} for k, v in given.items()}}}
        }
        for name, given in by_resource.items()
    }
