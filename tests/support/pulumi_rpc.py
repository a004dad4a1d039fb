"""Builds a generated Pulumi plugin, and makes the gRPC calls that the CLI would make.

    with pulumi_rpc.running(pulumi_rpc.build(out), ACME_ENDPOINT=url) as plugin:
        it = plugin.resource("Note")
        it.up({"title": "a"})           # "create", "update", "replace" or "same"
        it.refresh(), it.diff(inputs), it.destroy()

tests/e2e/plugin/test_cli.py checks the same things under the real CLI.
"""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import grpc
from google.protobuf import empty_pb2, json_format
from pulumi.runtime import proto, rpc
from pulumi.runtime.proto import status_pb2

import providergen
import tofu

TARGETS = ["model", "terraform", "pulumi"]
UNKNOWN = rpc.UNKNOWN
_SIGNATURE = {rpc._special_sig_key: rpc._special_secret_sig}


class Refused(Exception):
    pass


def secret(value):
    return _SIGNATURE | {"value": value}


def in_the_clear(value):
    """The JSON of all that is not marked as secret."""
    return json.dumps(
        json.loads(json.dumps(value), object_hook=lambda o: None if _is_secret(o) else o)
    )


def revealed(value):
    return json.loads(json.dumps(value), object_hook=lambda o: o["value"] if _is_secret(o) else o)


def _is_secret(value):
    return _SIGNATURE.items() <= value.items()


def build(out, *flags):
    """The plugin in a folder that `generate` wrote. The binary goes in bin/ there."""
    name = json.loads((Path(out) / "pulumi/schema.json").read_bytes())["name"]
    binary = Path(out).resolve() / f"bin/pulumi-resource-{name}{'.exe' if os.name == 'nt' else ''}"
    options = ("-buildvcs=false", " ".join(["-ldflags=-s -w", *flags]))
    tofu.go("build", *options, "-o", binary, ".", cwd=Path(out) / "pulumi")
    return binary


def generated(spec, out, config):
    providergen.generate(spec, out, config, targets=TARGETS)
    return build(out)


class _Host(proto.EngineServicer):
    def __init__(self):
        self.warnings = []

    def Log(self, request, _):
        if request.severity == proto.WARNING:
            self.warnings.append(request.message)
        return empty_pb2.Empty()


@contextmanager
def running(binary, **env):
    name, host = binary.stem.removeprefix("pulumi-resource-"), _Host()
    server = grpc.server(ThreadPoolExecutor(2))
    proto.add_EngineServicer_to_server(host, server)
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()
    # Left unset, the endpoint would be the spec's own server. This one is refused unused.
    env = os.environ | {f"{name}_endpoint".upper().replace("-", "_"): "none"} | env
    with subprocess.Popen([binary, address], stdout=subprocess.PIPE, env=env) as process:
        try:
            port, options = int(process.stdout.readline()), [("grpc.enable_http_proxy", 0)]
            options.append(("grpc.max_receive_message_length", -1))
            with grpc.insecure_channel(f"127.0.0.1:{port}", options) as channel:
                stub = proto.ResourceProviderStub(channel)
                plugin = Plugin(name, stub, host.warnings, process, server)
                plugin.call("Configure", args={})
                yield plugin
        finally:
            process.kill()
            server.stop(0)


@dataclass
class Plugin:
    name: str
    stub: proto.ResourceProviderStub
    warnings: list
    process: subprocess.Popen
    host: grpc.Server

    def call(self, method, **fields):
        """The response as JSON. A refusal has the message, and any partial state."""
        kind = getattr(proto, f"{method.removesuffix('Config')}Request", empty_pb2.Empty)
        request = json_format.ParseDict(fields, kind())
        try:
            return json_format.MessageToDict(getattr(self.stub, method)(request, timeout=120))
        except grpc.RpcError as error:
            details = dict(error.trailing_metadata()).get("grpc-status-details-bin", b"")
            partial = [
                json_format.MessageToDict(proto.ErrorResourceInitFailed.FromString(found.value))
                for found in status_pb2.Status.FromString(details).details
            ]
            raise Refused(error.details(), *partial) from None

    def invoke(self, function, args):
        return self.call("Invoke", tok=f"{self.name}:index:{function}", args=args)

    def resource(self, kind):
        return Resource(self, f"{self.name}:index:{kind}")


@dataclass
class Resource:
    """One resource in a stack."""

    plugin: Plugin
    token: str
    id: str = ""
    inputs: dict | None = None
    outputs: dict | None = None

    def call(self, method, **fields):
        return self.plugin.call(method, urn=f"urn:pulumi:test::test::{self.token}::it", **fields)

    def failures(self, inputs):
        found = self.call("Check", news=inputs).get("failures", [])
        return {failure.get("property", ""): failure["reason"] for failure in found}

    def checked(self, inputs):
        answer = self.call("Check", news=inputs)
        if "failures" in answer:
            raise Refused(str(answer["failures"]))
        return answer["inputs"]

    def _change(self, inputs, **options):
        old = {"id": self.id, "olds": self.outputs, "oldInputs": self.inputs}
        return old | {"news": self.checked(inputs)} | options

    def diff(self, inputs, **options):
        return self.call("Diff", **self._change(inputs, **options))

    def changes(self, inputs, **options):
        """The kind of each change, by its path."""
        found = self.diff(inputs, **options).get("detailedDiff", {})
        return {path: change.get("kind", "ADD") for path, change in found.items()}

    def action(self, inputs, **options):
        if not self.id:
            return "create"
        diff = self.diff(inputs, **options)
        if diff.get("replaces"):
            return "replace"
        return {"DIFF_NONE": "same", "DIFF_SOME": "update"}[diff["changes"]]

    def preview(self, inputs):
        """The outputs."""
        if self.id:
            return self.call("Update", **self._change(inputs, preview=True))["properties"]
        return self.call("Create", properties=self.checked(inputs), preview=True)["properties"]

    def up(self, inputs, timeout=0, **options):
        action, answer = self.action(inputs, **options), {}
        if action == "replace":
            self.destroy()
        try:
            if action == "update":
                answer = self.call("Update", **self._change(inputs, timeout=timeout, **options))
            elif action != "same":
                answer = self.call("Create", properties=self.checked(inputs), timeout=timeout)
        except Refused as refusal:
            self._keep(refusal.args[1] if refusal.args[1:] else {})
            raise
        self._keep(answer | {"inputs": self.checked(inputs)})
        return action

    def settle(self, inputs):
        """After the up there must be nothing to do, with or without a refresh."""
        action = self.up(inputs)
        assert self.action(inputs) == "same", self.diff(inputs)
        self.refresh()
        assert self.action(inputs) == "same", self.diff(inputs)
        return action

    def refresh(self):
        answer = self.call("Read", id=self.id, properties=self.outputs, inputs=self.inputs)
        self._keep({"id": ""} | answer)

    def imported(self, identifier):
        """Another resource of this type, as `pulumi import` leaves it."""
        other = Resource(self.plugin, self.token)
        other._keep(self.call("Read", id=identifier))
        return other

    def destroy(self, **options):
        self.call("Delete", id=self.id, properties=self.outputs, oldInputs=self.inputs, **options)
        self.id = ""

    def _keep(self, answer):
        self.id = answer.get("id", self.id)
        self.inputs = answer.get("inputs", self.inputs)
        self.outputs = answer.get("properties", self.outputs)
