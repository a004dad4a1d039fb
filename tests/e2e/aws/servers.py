"""Cloud Control on loopback: a strict mock of our own, and ministack's emulator."""

import asyncio
import copy
import json
import re
import threading
import time
import uuid
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

import jsonpatch
from botocore.auth import SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

REGION = "eu-west-1"
KEYS = {name: f"the-secret-of-{name}" for name in ("ENVIRONMENT", "PROFILE", "BLOCK", "ROLE")}
SESSION_TOKEN = "the-token-of-a-session"
ASSUMED = f"""<AssumeRoleResponse><AssumeRoleResult><Credentials>
<AccessKeyId>ROLE</AccessKeyId><SecretAccessKey>{KEYS["ROLE"]}</SecretAccessKey>
<SessionToken>{SESSION_TOKEN}</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration>
</Credentials></AssumeRoleResult></AssumeRoleResponse>"""


@contextmanager
def serving(answer):
    """Yields the URL. `answer` takes headers and a body, and gives a status and a body, or None to
    drop the connection."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            reply = answer(self.headers, self.rfile.read(int(self.headers["Content-Length"])))
            if reply:
                self.send_response(reply[0])
                self.send_header("Content-Length", str(len(reply[1])))
                self.end_headers()
                self.wfile.write(reply[1])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def environment(url, folder):
    """Static credentials, and no way to AWS, to a metadata address or to the user's own files."""
    return {
        "AWS_ENDPOINT": "",
        "AWS_ENDPOINT_URL": url,
        "AWS_ENDPOINT_URL_CLOUDCONTROL": url,
        "AWS_ENDPOINT_URL_STS": url,
        "AWS_IGNORE_CONFIGURED_ENDPOINT_URLS": "false",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_REGION": REGION,
        "AWS_PROFILE": "",
        "AWS_ACCESS_KEY_ID": "ENVIRONMENT",
        "AWS_SECRET_ACCESS_KEY": KEYS["ENVIRONMENT"],
        "AWS_SESSION_TOKEN": "",
        "AWS_CONFIG_FILE": str(folder / "aws-config"),
        "AWS_SHARED_CREDENTIALS_FILE": str(folder / "aws-credentials"),
    }


class Ministack:
    """Only its Cloud Control service: the whole program opens further ports, and uses Docker."""

    def __init__(self):
        from ministack.services import cloudcontrol

        cloudcontrol.reset()
        self._handle = cloudcontrol.handle_request

    def answer(self, headers, body):
        lowered = {name.lower(): value for name, value in headers.items()}
        status, _, reply = asyncio.run(self._handle("POST", "/", lowered, body, {}))
        return status, reply

    def objects(self, type_name):
        target = {"X-Amz-Target": "CloudApiService.ListResources"}
        _, reply = self.answer(target, json.dumps({"TypeName": type_name}))
        listed = json.loads(reply)["ResourceDescriptions"]
        return {each["Identifier"]: json.loads(each["Properties"]) for each in listed}


class Refusal(Exception):
    pass


class MockCloudControl:
    """Holds each call to the type's schema. A write takes effect when its request ends."""

    def __init__(self, schemas):
        self.schemas = {schema["typeName"]: schema for schema in schemas}
        self.stored, self.calls, self.signers = {}, [], []
        self._requests, self._by_client_token = {}, {}
        self.polls_needed, self.retry_after = 1, 0
        self.names_early = True
        self.faults = {}
        """For an operation, what its next calls get: an error's code, `drop` or `drop answer`."""
        self.failures = []
        """For the next requests, the ErrorCode and whether the write takes effect even so."""
        self.shown = lambda properties: properties

    def objects(self, type_name):
        return {key[1]: held for key, held in self.stored.items() if key[0] == type_name}

    def sent(self, operation):
        return [call for name, call in self.calls if name == operation]

    def patches(self):
        return [json.loads(call["PatchDocument"]) for call in self.sent("UpdateResource")]

    def answer(self, headers, body):
        try:
            if self._check_signature(headers, body) == "sts":
                self.calls.append(("AssumeRole", parse_qs(body.decode())))
                return 200, ASSUMED.encode()
            operation = headers["X-Amz-Target"].removeprefix("CloudApiService.")
            call = json.loads(body)
            self.calls.append((operation, call))
            fault = self.faults[operation].pop(0) if self.faults.get(operation) else None
            if fault and not fault.startswith("drop"):
                raise Refusal(fault, "as the test asks")
            reply = None if fault == "drop" else getattr(self, operation)(call)
            return None if fault else (200, json.dumps(reply).encode())
        except Refusal as refusal:
            code, message = refusal.args
            return 400, json.dumps({"__type": code, "Message": message}).encode()

    def _check_signature(self, headers, body):
        """botocore signs the same request. Returns the service that it is for."""
        pattern = r"Credential=(\w+)/\d+/([\w-]+)/(\w+)/.*SignedHeaders=(\S+), Signature=(\w+)"
        key, region, service, names, theirs = re.search(pattern, headers["Authorization"]).groups()
        signed = {name: headers[name] for name in names.split(";")}
        request = AWSRequest("POST", f"http://{headers['Host']}/", signed, body)
        request.context["timestamp"] = headers["X-Amz-Date"]
        signer = SigV4Auth(Credentials(key, KEYS[key]), service, region)
        canonical = signer.canonical_request(request)
        ours = signer.signature(signer.string_to_sign(request, canonical), request)
        if ours != theirs or service not in ("cloudcontrolapi", "sts"):
            raise Refusal("InvalidSignatureException", f"The request should be {canonical}")
        self.signers.append((key, region, signed.get("x-amz-security-token")))
        return service

    def _paths(self, type_name, keyword):
        return [pointer.split("/")[2:] for pointer in self.schemas[type_name].get(keyword, ())]

    def _held(self, call):
        if (call["TypeName"], call["Identifier"]) not in self.stored:
            raise Refusal("ResourceNotFoundException", f"{call['Identifier']} was not found")
        return self.stored[call["TypeName"], call["Identifier"]]

    def _read(self, call):
        properties = copy.deepcopy(self._held(call))
        for path in self._paths(call["TypeName"], "writeOnlyProperties"):
            _remove(properties, path)
        # An empty list is not kept, so that it cannot be replaced later.
        return self.shown({name: value for name, value in properties.items() if value != []})

    def GetResource(self, call):
        properties = json.dumps(self._read(call))
        return {"ResourceDescription": {"Identifier": call["Identifier"], "Properties": properties}}

    def ListResources(self, call):
        """Pages of two, with an empty one after each, and nothing but identifiers."""
        model = json.loads(call.get("ResourceModel", "{}"))
        handler = self.schemas[call["TypeName"]]["handlers"]["list"].get("handlerSchema", {})
        if missing := set(handler.get("required", ())) - model.keys():
            raise Refusal("InvalidRequestException", f"the model lacks {missing}")
        held = self.objects(call["TypeName"])
        found = [key for key in held if model.items() <= held[key].items()]
        start = int(call.get("NextToken", "page+/0").removeprefix("page+/"))
        page = [] if start % 2 else found[start : start + 2]
        more = {"NextToken": f"page+/{start + 1}"} if start + 1 < len(found) else {}
        listed = [{"Identifier": key, "Properties": "{}"} for key in page]
        return {"ResourceDescriptions": listed, **more}

    def CreateResource(self, call):
        if call["ClientToken"] in self._by_client_token:
            return self._by_client_token[call["ClientToken"]]
        type_name, properties = call["TypeName"], json.loads(call["DesiredState"])
        for name, *inner in self._paths(type_name, "readOnlyProperties"):
            if not inner and name in properties:
                raise Refusal("ValidationException", f"{name} is read-only")
            if not inner:
                properties[name] = f"arn:{name}/{properties.get('Name', len(self._requests))}"
        keys = [name for (name,) in self._paths(type_name, "primaryIdentifier")]
        identifier = "|".join(properties.setdefault(name, f"made-up-{name}") for name in keys)
        if (type_name, identifier) in self.stored:
            self.failures.insert(0, ("AlreadyExists", False))
        return self._start("CREATE", call | {"Identifier": identifier}, properties)

    def UpdateResource(self, call):
        """The patch applies to what a read shows, so a write-only value that it lacks is lost."""
        if call["ClientToken"] in self._by_client_token:
            return self._by_client_token[call["ClientToken"]]
        type_name, patch = call["TypeName"], json.loads(call["PatchDocument"])
        fixed = self._paths(type_name, "createOnlyProperties")
        for step in patch:
            if step["path"].split("/")[1:] in fixed + self._paths(type_name, "readOnlyProperties"):
                raise Refusal("NotUpdatableException", f"{step['path']} cannot be updated")
        try:
            properties = jsonpatch.apply_patch(self._read(call), patch)
        except (jsonpatch.JsonPatchException, jsonpatch.JsonPointerException) as error:
            raise Refusal("ValidationException", str(error)) from error
        kept = {name: value for name, value in self._held(call).items() if [name] in fixed}
        return self._start("UPDATE", call, properties | kept)

    def DeleteResource(self, call):
        if call["ClientToken"] in self._by_client_token:
            return self._by_client_token[call["ClientToken"]]
        if (call["TypeName"], call["Identifier"]) not in self.stored:
            self.failures.insert(0, ("NotFound", False))
        return self._start("DELETE", call, None)

    def _start(self, operation, call, properties):
        event = {"TypeName": call["TypeName"], "Operation": operation}
        event |= {"RequestToken": str(uuid.uuid4()), "OperationStatus": "IN_PROGRESS"}
        if self.names_early or operation != "CREATE":
            event["Identifier"] = call["Identifier"]
        self._requests[event["RequestToken"]] = {
            "event": event,
            "key": (call["TypeName"], call["Identifier"]),
            "properties": properties,
            "failure": self.failures.pop(0) if self.failures else (None, True),
            "polls": 0,
        }
        wait = {"RetryAfter": time.time() + self.retry_after} if self.retry_after else {}
        self._by_client_token[call["ClientToken"]] = {"ProgressEvent": event | wait}
        return self._by_client_token[call["ClientToken"]]

    def GetResourceRequestStatus(self, call):
        request = self._requests[call["RequestToken"]]
        event, (code, takes_effect) = request["event"], request["failure"]
        request["polls"] += 1
        if request["polls"] >= self.polls_needed and event["OperationStatus"] == "IN_PROGRESS":
            event["OperationStatus"] = "FAILED" if code else "SUCCESS"
            event |= {"ErrorCode": code, "StatusMessage": "the handler gave up"} if code else {}
            if takes_effect or code == "AlreadyExists":
                event["Identifier"] = request["key"][1]
            if takes_effect and event["Operation"] == "DELETE":
                del self.stored[request["key"]]
            elif takes_effect:
                self.stored[request["key"]] = request["properties"]
        return {"ProgressEvent": event}


def _remove(value, path):
    step, *rest = path
    if step == "*":
        for element in value:
            _remove(element, rest)
    elif rest and step in value:
        _remove(value[step], rest)
    elif not rest:
        value.pop(step, None)
