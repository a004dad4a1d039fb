"""A PUT sends back what it has just read, with no If-Match though the server gave an ETag, and
undoes another write."""

import hashlib
import json
import time

from harness import Mock, Tofu, check, finish


def etag():
    return '"{}"'.format(hashlib.sha256(json.dumps(mock.all("sites")).encode()).hexdigest()[:8])


def habit(method, path, body):
    """A site holds its domains, which also have calls of their own. A PUT is slow to arrive."""
    if path == "/sites/1/domains":
        time.sleep(1)
        mock.all("sites")[0]["domains"].append(made := {"id": "d1", **body})
        return 201, made
    if path.startswith("/sites/1/domains/"):
        return next(
            ((200, d) for d in mock.all("sites")[0]["domains"]),
            (404, {"message": "No such domain."}),
        )
    if method == "PUT":
        time.sleep(3)
        if mock.request.headers.get("If-Match", etag()) != etag():
            return 412, {"message": "It has changed."}
    return *mock.plain(method, path, body), {"ETag": etag()}


mock = Mock(habit)
tofu = Tofu(mock)
tofu.apply('resource "mock_site" "a" { name = "a" }', must=True)
mock.all("sites")[0]["domains"] = []
done = tofu.apply(
    'resource "mock_site" "a" { name = "b" }\nresource "mock_site_domain" "d" {\n site_id = "1"\n'
    ' name = "example.com"\n}'
)
domains = mock.all("sites")[0].get("domains")
check(
    bool(domains),
    f"the apply exits {done.returncode} with {len(tofu.state())} resources in state; the site's"
    f" domains are {domains}",
)
finish()
