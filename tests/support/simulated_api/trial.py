"""Probes one simulated API, and judges the provider before and after."""

import json
import os
import threading
from contextlib import contextmanager
from typing import NamedTuple
from unittest.mock import patch

from click.testing import CliRunner

import providergen
from probing import example, samples
from providergen.cli import main
from providergen.naming import snake
from providergen.sandbox import engine_process
from providergen.sandbox.caller import Caller
from simulated_api.habits import KINDS, Habits
from simulated_api.judge import Judge, given_labels
from simulated_api.server import Server
from simulated_api.spec import spec_of
from small_specs import resource, save


class Result(NamedTuple):
    seed: int
    failure_unaided: str
    failure: str
    is_clean: bool
    left: str
    """How the probe has left the account, if not as it was."""
    verdict: str
    output: str


def tried(seed, program, folder, also_unaided=False):
    habits = Habits(seed)
    config = {"spec": "spec.json", "provider": {"name": "demo", "auth": [{"kind": "bearer"}]}}
    entry = {"create": {"method": "POST", "path": habits.collection}}
    if given_labels(habits):
        labels = {snake(habits.keys["labels"]): given_labels(habits) | {"team": "green"}}
        entry |= samples(it=labels)["it"]
    config |= {"discover": True, "resources": {"it": entry}}
    save(folder / "spec.json", spec_of(habits))
    path, seen = save(folder / "config.yaml", config), folder / "seen.yaml"
    environment = patch.dict(os.environ, DEMO_TOKEN=example.TOKEN)
    with environment, patch.object(engine_process, "_built", lambda _: program):
        unaided = _judged(habits, path)[0] if also_unaided else ""
        with _serving(habits) as (server, url):
            before = _account(server)
            words = "probe", "-c", path, "-o", seen, "--endpoint", url, "--resource", "it", "--yes"
            done = CliRunner().invoke(
                main, [*map(str, words), "--rate", "10000"], catch_exceptions=False
            )
            left = "" if _account(server) == before else _account(server)
        save(path, config | {"observations": "seen.yaml"})
        failure, is_clean = _judged(habits, path)
    verdict = done.stdout.partition("Verdicts:\n  it: ")[2].partition("\n")[0]
    return Result(seed, unaided, failure, is_clean, left, verdict, done.output)


def _account(server):
    return json.dumps([server.living, server.others])


@contextmanager
def _serving(habits):
    """The account has a parent, something to refer to, and one object."""
    server = Server(habits)
    for kind in filter(None, (habits.parent, habits.reference)):
        switch = {habits.parent_switch: True} if habits.parent_switch else {}
        server.others[f"/{kind}s/theirs"] = {"id": "theirs", "name": "theirs"} | switch
    body = {habits.keys["name"]: "theirs", habits.keys["kind"]: KINDS[1]}
    body |= {habits.reference_key: "theirs"} if habits.reference else {}
    for key in habits.request_envelope or ():
        body = {key: body}
    server.create(f"/{habits.parent}s/theirs" if habits.parent else "", body)
    with example.listening(0, server) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield server, f"http://127.0.0.1:{http.server_port}"
        finally:
            http.shutdown()


def _judged(habits, config):
    built = providergen.build(config=config)
    with (
        _serving(habits) as (server, url),
        engine_process.running_engine(built.model.provider, url, 10000) as engine,
    ):
        judge = Judge(Caller(engine), resource(built, "it"), server)
        try:
            judge.life_cycle()
        except AssertionError as failure:
            return f"at {judge.step}: {str(failure).splitlines()[0]}", False
        return "", judge.is_clean
