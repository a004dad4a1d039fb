"""The probe changes and deletes an object that was there before it, though the list showed that
object."""

import copy

from harness import Mock, check, finish, probing, run, scratch


def attempt(what, resource, key, theirs, merges):

    def habit(method, path, body):
        if (method == "POST" and not body.get(key)) or (
            method == "PATCH" and not body.get(key, True)
        ):
            return 400, {"message": f"{key} is required."}
        for each in mock.all(path) if method == "POST" else ():
            if each[key] == body.get(key):
                each.update(body if merges else {})
                return 200, dict(each)
        return None

    mock = Mock(habit)
    mock.add(f"{resource}s", theirs)
    before = copy.deepcopy(mock.objects)
    done = run(probing(mock.url, scratch() / "o.yaml", resource))
    check(
        mock.objects == before,
        f"{what}: the probe exits {done.returncode}, and the server has"
        f" {list(mock.objects.values())}",
    )


for case in (
    ("an upsert by protocol", "listener", "protocol", {"name": "prod", "protocol": "http"}, True),
    (
        "a create that returns the existing quota, which has no name",
        "quota",
        "metric",
        {"metric": "cpu", "limit": 64},
        False,
    ),
    (
        "a create that returns the existing listener, which has a name",
        "listener",
        "protocol",
        {"name": "prod", "protocol": "http"},
        False,
    ),
):
    attempt(*case)
finish()
