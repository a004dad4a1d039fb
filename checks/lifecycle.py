#!/usr/bin/env python3
"""Take generated resources through their life on real servers, and ask the server what happened.

It needs PyYAML, go and tofu. checks/README.md explains the cases and the steps.
"""

import argparse
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
import urllib.error
import urllib.parse
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from string import Template
from typing import Any

import yaml

SHARED = Path(os.environ.get("PROVIDERGEN_SHARED", Path(__file__).parents[2] / "shared")).resolve()
CACHE = Path(tempfile.gettempdir()) / "providergen-servers"
DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


class Failed(Exception):
    pass


def run(*command: object, **options: Any) -> subprocess.CompletedProcess[str]:
    words = list(map(str, command))
    return subprocess.run(
        words, capture_output=True, text=True, stdin=subprocess.DEVNULL, **options
    )


def brief(text: str) -> str:
    return " ".join(text.split())[:220]


def leaves(data: Any) -> Iterator[Any]:
    if isinstance(data, dict | list):
        for member in data.values() if isinstance(data, dict) else data:
            yield from leaves(member)
    else:
        yield data


def marks(data: Any) -> set[str]:
    """The values that the server must show while they are configured, and must not show
    afterwards."""
    return {
        str(v)
        for v in leaves(data)
        if (isinstance(v, str) and "mark-" in v) or v in range(47110, 47120)
    }


def filled(data: Any, names: dict[str, Any]) -> Any:
    return json.loads(Template(json.dumps(data)).safe_substitute(names))


def merged(ours: Any, theirs: Any) -> Any:
    if not (isinstance(ours, dict) and isinstance(theirs, dict)):
        return theirs
    return ours | {key: merged(ours.get(key), value) for key, value in theirs.items()}


def operation(text: str) -> dict[str, str]:
    method, path = text.split()
    return {"method": method, "path": path}


class Server:
    """Calls that bypass the provider."""

    def __init__(self, folder: Path, port: int) -> None:
        self.folder, self.origin = folder, f"http://127.0.0.1:{port}"
        self.about = yaml.safe_load((folder / "cases.yaml").read_text())
        self.endpoint = self.origin + self.about.get("base", "")
        self.names: dict[str, Any] = {"origin": self.origin}

    def send(
        self, method: str, url: str, body: bytes | None, headers: dict[str, str]
    ) -> tuple[int, str, str]:
        try:
            answer = DIRECT.open(
                urllib.request.Request(url, body, headers, method=method), timeout=120
            )
        except urllib.error.HTTPError as refusal:
            answer = refusal
        return answer.status, answer.read().decode(), answer.headers.get("Location", "")

    def log_in(self) -> None:
        if login := self.about.get("login"):
            form = "form" in login
            body = urllib.parse.urlencode(login["form"]) if form else json.dumps(login["json"])
            kind = "application/x-www-form-urlencoded" if form else "application/json"
            _, text, _ = self.send(
                "POST", self.origin + login["path"], body.encode(), {"Content-Type": kind}
            )
            self.names["token"] = json.loads(text)[login["take"]]

    def call(self, line: str, body: Any = None) -> tuple[int, str, str]:
        self.log_in()
        method, path = filled(line, self.names).split()
        headers = {"Content-Type": "application/json"} | filled(
            self.about.get("headers", {}), self.names
        )
        data = None if body is None else json.dumps(filled(body, self.names)).encode()
        return self.send(method, self.endpoint + path, data, headers)

    def prepare(self, steps: list[dict[str, Any]]) -> None:
        for step in steps:
            for self.names["n"] in range(step.get("times", 1)):
                status, text, location = self.call(step["call"], step.get("body"))
                if status >= 400:
                    sys.exit(f"{self.folder.name}: {step['call']} answered {status}: {brief(text)}")
            if "as" in step:
                found = json.loads(text) if "take" in step else location.rpartition("/")[2]
                for key in step["take"].split(".") if "take" in step else ():
                    found = found[int(key) if isinstance(found, list) else key]
                self.names[step["as"]] = found

    def inventory(self) -> dict[str, int]:
        """How much each watched list holds, to tell whether something was left behind or lost."""
        answers = {line: self.call(line)[1] for line in self.about.get("watch", [])}
        return {line: len(list(leaves(json.loads(text or "[]")))) for line, text in answers.items()}

    def environment(self) -> dict[str, str]:
        self.log_in()
        values = filled(self.about.get("environment", {}), self.names) | {"ENDPOINT": self.endpoint}
        return os.environ | {f"ACME_{key}": value for key, value in values.items()}


@contextmanager
def serving(folder: Path, work: Path) -> Iterator[Server]:
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    server, home, data = Server(folder, port), CACHE / folder.name, work / "data"
    home.mkdir(parents=True, exist_ok=True)
    data.mkdir()
    with (work / "server.log").open("w") as log:
        command = [folder / "serve", home, data, str(port)]
        process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
    try:
        deadline = time.monotonic() + 1200
        while not answers(server):
            if process.poll() is not None or time.monotonic() > deadline:
                sys.exit(f"{folder.name} did not start: {(work / 'server.log').read_text()[-600:]}")
            time.sleep(1)
        server.prepare(server.about.get("setup", []))
        yield server
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def answers(server: Server) -> bool:
    try:
        return server.send("GET", server.origin + server.about["ready"], None, {})[0] == 200
    except OSError:
        return False


def settable(attributes: list[dict], wire_name: str) -> dict | None:
    named = [
        a
        for a in attributes
        if wire_name in (a.get("wire_name"), *a.get("wire_names", {}).values())
    ]
    named.sort(key=lambda a: a.get("location", "body") != "body")
    return next((a for a in named if a["flag"] != "computed"), None)


def configured(attributes: list[dict], values: dict[str, Any]) -> dict[str, Any]:
    """Values under the API's names, as the provider takes them."""
    result = {}
    for key, value in values.items():
        if not (attribute := settable(attributes, key)):
            raise Failed(f"no attribute can set {key}")
        members = attribute.get("attributes")
        if attribute["type"] == "json":
            value = json.dumps(value)
        elif members and attribute["type"] == "object":
            value = configured(members, value)
        elif members and attribute["type"] == "map":
            value = {name: configured(members, element) for name, element in value.items()}
        elif members:
            value = [configured(members, element) for element in value]
        result[attribute["name"]] = value
    return result


def arguments(model: dict, step: str, parameters: dict[str, Any]) -> dict[str, Any]:
    fills = {a["name"]: a.get("attribute") for a in model["operations"][step].get("arguments", [])}
    return {fills[name]: value for name, value in parameters.items() if fills.get(name)}


def array_of(model: dict, case: dict) -> dict | None:
    """The attribute that holds an array body, unless the provider wraps the values itself."""
    inputs = [
        a
        for a in model["attributes"]
        if a["flag"] != "computed" and a.get("location", "body") == "body"
    ]
    return (
        inputs[0]
        if case.get("array_body") and len(inputs) == 1 and inputs[0].get("attributes")
        else None
    )


def stored(state: dict) -> dict[str, Any]:
    (resource,) = state["resources"]
    return resource["instances"][0]["attributes"]


def with_values(attributes: list[dict], values: Any) -> Iterator[tuple[dict, Any]]:
    """Each attribute that is in no collection, with its value."""
    for attribute in attributes:
        value = (values or {}).get(attribute["name"])
        yield attribute, value
        if attribute["type"] == "object":
            yield from with_values(attribute.get("attributes") or [], value)


class Trial:
    """One case under OpenTofu."""

    def __init__(self, server: Server, case: dict, model: dict, work: Path, programs: Path) -> None:
        self.server, self.model, self.work = server, model, work
        server.prepare(case.get("setup", []))
        self.case = filled(case, server.names)
        self.kind, self.state = f"acme_{model['name']}", work / "terraform.tfstate"
        self.step, self.noisy_import, self.earlier = "create", False, set()
        work.mkdir()
        override = f'"example.com/acme/acme" = "{programs}"'
        (work / "rc").write_text(
            f"provider_installation {{\n dev_overrides {{\n {override}\n }}\n}}\n"
        )

    def write(self, **blocks: Any) -> None:
        required = {"required_providers": {"acme": {"source": "example.com/acme/acme"}}}
        (self.work / "main.tf.json").write_text(
            json.dumps({"terraform": required} | blocks, indent=1)
        )

    def configure(self, values: dict[str, Any]) -> None:
        attributes = self.model["attributes"]
        if array := array_of(self.model, self.case):
            body = {array["name"]: [configured(array["attributes"], values)]}
        else:
            body = configured(attributes, values)
        address = arguments(self.model, "create", self.case.get("parameters", {}))
        self.write(resource={self.kind: {"it": address | body}})

    def tofu(self, *words: str) -> list[str]:
        """The actions that were planned."""
        options = {
            "cwd": self.work,
            "env": self.server.environment() | {"TF_CLI_CONFIG_FILE": "rc"},
        }
        try:
            style = "-no-color" if words[0] == "import" else "-json"
            done = run("tofu", words[0], style, *words[1:], timeout=180, **options)
        except subprocess.TimeoutExpired:
            raise Failed("no answer in 3 minutes") from None
        events = [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]
        if done.returncode:
            errors = [
                e["diagnostic"]
                for e in events
                if e.get("diagnostic", {}).get("severity") == "error"
            ]
            raise Failed(
                brief(" ".join(f"{e['summary']}: {e['detail']}" for e in errors) or done.stderr)
            )
        return [e["change"]["action"] for e in events if e.get("type") == "planned_change"]

    def apply(self) -> list[str]:
        try:
            return self.tofu("apply", "-auto-approve")
        except Failed:
            if not self.case.get("retry"):
                raise
            return self.tofu("apply", "-auto-approve")

    def identity(self) -> list[str]:
        parts = []
        for path in self.model.get("identity", []):
            value = stored(json.loads(self.state.read_text()))
            for name in path.split("."):
                value = (value or {}).get(name)
            parts.append(str(value))
        return parts or ["it"]

    def shown(self) -> str:
        status, text, _ = self.server.call("GET " + self.url)
        return text if status < 400 else ""

    def exists(self) -> bool:
        time.sleep(self.case.get("lag", 0))
        shown, listed = self.shown(), list(map(str, self.case.get("shows", [])))
        return any(mark in shown for mark in listed) if listed else bool(shown)

    def settle(self, values: dict[str, Any], allowed: list[str]) -> None:
        self.configure(values)
        if (actions := self.apply()) != allowed:
            raise Failed(f"it planned {actions or 'nothing'}")
        self.url = filled(self.case["read"], {"id": self.identity()[-1]})
        wanted = marks(values) | set(map(str, self.case.get("shows", [])))
        time.sleep(self.case.get("lag", 0))
        shown = self.shown()
        if missing := [mark for mark in wanted if mark not in shown]:
            raise Failed(f"the server lacks {missing}")
        if left := [mark for mark in self.earlier - wanted if mark in shown]:
            raise Failed(f"the server still has {left}")
        self.earlier |= wanted
        if actions := self.tofu("plan"):
            raise Failed(f"the next plan is {actions}")

    def resource(self) -> None:
        first = values = self.case.get("values", {})
        self.settle(values, ["create"])
        created = self.state.read_text()
        if self.server.about.get("twice", True) and not (
            self.case.get("permanent") or self.case.get("resets")
        ):
            self.created_twice()
        if "update" in self.case:
            self.step, values = "update", values | self.case["update"]
            self.settle(values, ["update"])
            self.drifted(created, first, values)
        self.kept_secrets()
        if "remove" in self.case:
            self.step, values = "remove", {
                k: v for k, v in values.items() if k not in self.case["remove"]
            }
            self.settle(values, ["update"])
        self.step = "import"
        self.configure(values)
        self.imported(values)
        if not self.case.get("permanent"):
            self.destroyed()

    def created_twice(self) -> None:
        """Somebody else applies the same configuration, which may fail, and destroys what they
        got."""
        self.step, ours = "twice", self.state.read_text()
        self.state.unlink()
        for verb in ("apply", "destroy"):
            with suppress(Failed):
                self.tofu(verb, "-auto-approve")
        self.state.write_text(ours)
        if not self.exists():
            raise Failed("it destroyed an object that another state had created")

    def drifted(self, created: str, first: dict[str, Any], values: dict[str, Any]) -> None:
        """The first state and configuration against a server that has moved on: whole, then key
        by key."""
        self.step, current = "drift", self.state.read_text()
        earlier = {"the object": (created, first)}
        is_terraforms = "resources" in json.loads(current)
        if (
            is_terraforms
            and len(self.case["update"]) > 1
            and not (self.case.get("secret") or self.case.get("array_body"))
        ):
            for key in (key for key in first if first[key] != values[key]):
                name, state = settable(self.model["attributes"], key)["name"], json.loads(current)
                stored(state)[name] = stored(json.loads(created))[name]
                earlier[key] = json.dumps(state), values | {key: first[key]}
        for what, (state, configuration) in earlier.items():
            self.state.write_text(state)
            self.configure(configuration)
            if not self.tofu("plan"):
                raise Failed(f"a change made elsewhere to {what} goes unseen")
        self.state.write_text(current)

    def kept_secrets(self) -> None:
        self.step = "secrets"
        for key in self.case.get("secrets", []):
            pairs = with_values(
                self.model["attributes"], stored(json.loads(self.state.read_text()))
            )
            holders = [
                attribute
                for attribute, value in pairs
                if attribute.get("wire_name") == key and value
            ]
            if not holders:
                raise Failed(f"state lacks {key}")
            if not all(attribute.get("sensitive") for attribute in holders):
                raise Failed(f"{key} is not sensitive")

    def imported(self, values: dict[str, Any]) -> None:
        parts = self.identity()
        parts = (
            parts if len(parts) == 1 else [p.replace("%", "%25").replace("/", "%2F") for p in parts]
        )
        self.state.unlink()
        self.tofu("import", f"{self.kind}.it", "/".join(parts))
        if actions := self.tofu("plan"):
            if actions != ["update"]:
                raise Failed(f"the next plan is {actions}")
            self.noisy_import = not self.case.get("secret")
            self.settle(values, ["update"])

    def destroyed(self) -> None:
        self.step, alive = "destroy", self.state.read_text()
        self.tofu("destroy", "-auto-approve")
        resets = self.case.get("resets")
        if self.exists() and (not resets or any(mark in self.shown() for mark in self.earlier)):
            raise Failed("the server still has it")
        self.step = "gone"
        self.state.write_text(alive)
        if (actions := self.tofu("plan")) != ["create"] and not (resets and actions == ["update"]):
            raise Failed(f"after a deletion elsewhere it planned {actions or 'nothing'}")

    def data_source(self) -> None:
        self.step = "list"
        count = {"value": f"${{length(data.{self.kind}.it.items)}}"}
        inputs = arguments(self.model, "read", self.case.get("parameters", {}))
        self.write(data={self.kind: {"it": inputs}}, output={"count": count})
        self.tofu("apply", "-auto-approve")
        found = json.loads(self.state.read_text())["outputs"]["count"]["value"]
        wanted = self.case.get("exactly") or self.case["at_least"]
        if found < wanted or (found > wanted and "exactly" in self.case):
            raise Failed(f"{found} of {wanted} items")

    def verdict(self) -> str:
        if not answers(self.server):
            return "FAIL: the server has stopped"
        try:
            self.resource() if "create" in self.case else self.data_source()
            result = "pass, but the plan after import is not empty" if self.noisy_import else "pass"
        except (Failed, OSError) as failure:
            result = f"FAIL at {self.step}: {failure}"
        if not answers(self.server):
            return f"FAIL at {self.step}: the server has stopped"
        lost = [
            path for path in self.case.get("keeps", []) if self.server.call("GET " + path)[0] >= 400
        ]
        return f"FAIL, and it destroyed {lost}" if lost else result


class Project:
    """The config and output of one server's provider."""

    def __init__(self, server: Server, command: str, work: Path) -> None:
        self.server, self.command, self.work = server, command, work
        self.remarks: list[str] = []
        self.seconds: dict[str, int] = {}
        spec = server.about["spec"]
        if spec.startswith("GET "):
            (work / "spec.json").write_text(server.call(spec)[1])
            path = work / "spec.json"
        else:
            folders = {"home": CACHE / server.folder.name, "shared": SHARED}
            path = server.folder / filled(spec, folders)
        self.base = {
            "spec": str(path),
            "provider": {"name": "acme"} | server.about.get("provider", {}),
        }

    def generate(self, config: dict, *options: str) -> dict[str, dict] | str:
        (self.work / "config.yaml").write_text(yaml.safe_dump(merged(self.base, config)))
        done = run(
            self.command, "generate", "-c", "config.yaml", "-o", "out", *options, cwd=self.work
        )
        if done.returncode:
            return brief(done.stderr.splitlines()[-1])
        model = json.loads((self.work / "out/model.json").read_text())
        return {
            f"{group}/{r['name']}": r
            for group in ("resources", "data_sources")
            for r in model.get(group, [])
        }

    def with_samples(self, config: dict, models: dict[str, dict], cases: dict[str, dict]) -> dict:
        """Adds only what no spec reveals: parents that exist, and the values named as `given`."""
        for name, case in filled(cases, self.server.names).items():
            if "create" in case and (model := models.get(key_of(name, case))):
                samples = arguments(model, "create", case.get("parameters", {}))
                known = {key: case.get("values", {}).get(key) for key in case.get("given", [])}
                array = array_of(model, case)
                prefix = f"{array['name']}." if array else ""
                for key, value in known.items():
                    if attribute := settable((array or model)["attributes"], key):
                        samples[prefix + attribute["name"]] = value
                own = arguments(model, "create", dict.fromkeys(case.get("own", []), ""))
                overrides = {
                    key: {"sample": value} for key, value in samples.items() if key not in own
                }
                config = merged(
                    config,
                    {
                        "resources": {
                            model["name"]: {"schema": {"attributes": {"overrides": overrides}}}
                        }
                    },
                )
        self.generate(config)
        return config

    def live(self, verb: str, *options: str) -> str:
        """The output of a command that calls the server, and has to leave it as it was."""
        before = self.server.inventory()
        target = ("-c", "config.yaml", "--endpoint", self.server.endpoint, "--yes")
        started = time.monotonic()
        done = run(
            self.command, verb, *options, *target, cwd=self.work, env=self.server.environment()
        )
        self.seconds[verb] = round(time.monotonic() - started)
        (self.work / f"{verb}.log").write_text(done.stdout + done.stderr)
        if done.returncode > 1:
            self.remarks.append(f"{verb} exited {done.returncode}: {brief(done.stderr)}")
        elif changed := [
            line for line, size in self.server.inventory().items() if size != before[line]
        ]:
            self.remarks.append(f"{verb} left its mark on {changed}")
        return done.stdout if done.returncode <= 1 else ""


def guesses(holders: Iterable[dict]) -> int:
    return sum(
        (h.get("certainty") == "guessed") + guesses(h.get("attributes") or []) for h in holders
    )


def key_of(name: str, case: dict) -> str:
    return f"{'resources' if 'create' in case else 'data_sources'}/{case.get('resource', name)}"


def entry(name: str, case: dict) -> dict:
    group, resource = key_of(name, case).split("/")
    step = (
        {"create": operation(case["create"])}
        if "create" in case
        else {"read": operation(case["list"])}
    )
    return {group: {resource: step}}


def judge(folder: Path, options: argparse.Namespace, work: Path) -> dict[str, Any]:
    with serving(folder, work) as server:
        project = Project(server, options.command, work)
        cases = {
            n: c for n, c in server.about["cases"].items() if not options.case or n in options.case
        }
        unaided = project.generate({}, "--target", "model")
        creates = (
            [m["operations"].get("create") or {} for m in unaided.values()]
            if isinstance(unaided, dict)
            else []
        )
        found = {f"{c.get('method')} {c.get('path')}" for c in creates}
        wanted = {case["create"] for case in cases.values() if "create" in case}

        extra: dict = {}
        if options.configs and (path := options.configs / f"{folder.name}.yaml").exists():
            extra = yaml.safe_load(path.read_text())
            extra["overlays"] = [
                str(path.resolve().parent / name) for name in extra.get("overlays", [])
            ]
            if "observations" in extra:
                extra["observations"] = str(path.resolve().parent / extra["observations"])
            unchosen = {key_of(n, c) for n, c in server.about["cases"].items()} - {
                key_of(n, c) for n, c in cases.items()
            }
            for group, _, name in (key.partition("/") for key in unchosen):
                extra.get(group, {}).pop(name, None)
        config, results = {}, {}
        for name, case in cases.items():
            config = merged(config, entry(name, case))
        if isinstance(project.generate(merged(config, extra), "--target", "model"), str):
            config = {}
            for name, case in cases.items():
                if isinstance(
                    refusal := project.generate(entry(name, case), "--target", "model"), str
                ):
                    results[name] = f"FAIL at generate: {refusal}"
                else:
                    config = merged(config, entry(name, case))
        config = merged(config, extra)
        models = project.generate(config)
        guessed = [guesses(models.values())] if isinstance(models, dict) else []
        if options.probe and isinstance(models, dict):
            config = project.with_samples(config, models, cases)
            project.live("probe", "-o", "observations.yaml")
            if (work / "observations.yaml").exists():
                config["observations"] = "observations.yaml"
            else:
                project.remarks.append("probe wrote no observations")
            models = project.generate(config)
        if isinstance(models, str):
            sys.exit(f"{folder.name}: {models}")
        program = work / "bin/terraform-provider-acme"
        if (built := run("go", "build", "-o", program, ".", cwd=work / "out/terraform")).returncode:
            sys.exit(f"{folder.name}: go build: {brief(built.stderr)}")
        condemned = None
        if options.verify:
            project.with_samples(config, models, cases)
            if report := project.live("verify", "out", "--format", "json"):
                condemned = {
                    f.get("resource")
                    for f in json.loads(report)["findings"]
                    if f["severity"] == "error"
                }
            else:
                project.remarks.append("verify printed no report")

        for name, case in cases.items():
            if name not in results:
                model = models.get(key_of(name, case))
                trial = model and Trial(server, case, model, work / f"case-{name}", program.parent)
                results[name] = (
                    trial.verdict() if trial else "FAIL at generate: it is not in the model"
                )
            print(f"{folder.name}.{name}: {results[name]}", file=sys.stderr, flush=True)
        tried = {case.get("resource", name) for name, case in cases.items() if "create" in case}
        broken = {
            cases[name].get("resource", name)
            for name, result in results.items()
            if result.startswith("FAIL")
        }
        return {
            "cases": len(results),
            "passed": sum(result.startswith("pass") for result in results.values()),
            "clean": sum(result == "pass" for result in results.values()),
            "destroyed": sum("it destroyed" in result for result in results.values()),
            "undiscovered": sorted(wanted - found),
            "guessed_before_and_after": [*guessed, guesses(models.values())],
            "verify_wrongly_passes": (
                [] if condemned is None else sorted(tried & broken - condemned)
            ),
            "verify_wrongly_fails": [] if condemned is None else sorted(tried & condemned - broken),
            "seconds": project.seconds,
            "remarks": project.remarks,
            "results": results,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="folder names; all by default")
    parser.add_argument("--servers", type=Path, default=Path(__file__).resolve().parent / "servers")
    parser.add_argument("--command", default="providergen", help="on PATH, or an absolute path")
    parser.add_argument(
        "--probe", action="store_true", help="run `providergen probe` first, and use what it learns"
    )
    parser.add_argument(
        "--verify",
        action="store_true",
        help="compare `providergen verify --endpoint` with the results",
    )
    parser.add_argument(
        "--configs", type=Path, help="a folder of SERVER.yaml, each merged into the config"
    )
    parser.add_argument("--case", action="append", help="only this case; may be repeated")
    parser.add_argument(
        "--keep", type=Path, help="work in this new folder, and leave it for reading"
    )
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    options = parser.parse_args()
    folders = [p.parent for p in sorted(options.servers.resolve().glob("*/cases.yaml"))]
    root = options.keep.resolve() if options.keep else Path(tempfile.mkdtemp(prefix="lifecycle-"))
    rows = {}
    try:
        for folder in folders:
            if not options.names or folder.name in options.names:
                (root / folder.name).mkdir(parents=True)
                rows[folder.name] = judge(folder, options, root / folder.name)
    finally:
        if not options.keep:
            shutil.rmtree(root, ignore_errors=True)
    if options.json:
        print(json.dumps(rows, indent=1))
        return
    for name, row in rows.items():
        print(
            f"{name}: {row['passed']} of {row['cases']} pass, {row['clean']} with an empty plan"
            " after import"
        )
        if options.probe:
            print(
                "  guessed flags: {} before the probe, {} after".format(
                    *row["guessed_before_and_after"]
                )
            )
        for key in ("remarks", "undiscovered", "verify_wrongly_passes", "verify_wrongly_fails"):
            if row[key]:
                print(f"  {key.replace('_', ' ')}: {'; '.join(row[key])}")


if __name__ == "__main__":
    main()
