"""A journal is replayed where its ids are other objects: the same URL, and another account or a
reset sandbox."""

import signal

from harness import Mock, check, finish, interrupted, probing, run, scratch

for what, resource, theirs, is_moved, habit in (
    ("another endpoint", "quota", {"metric": "memory", "limit": 64}, True, None),
    (
        "the same URL, an object with another name",
        "listener",
        {"name": "prod", "protocol": "https"},
        False,
        None,
    ),
    (
        "the same URL, an object with another name, whose read gets 503",
        "listener",
        {"name": "prod", "protocol": "https"},
        False,
        lambda m, p, b: m == "GET" and (503, {"message": "busy"}, {"Retry-After": 0}),
    ),
    (
        "the same URL, an object with no name",
        "quota",
        {"metric": "memory", "limit": 64},
        False,
        None,
    ),
):
    mock, out = Mock(), scratch() / "o.yaml"
    interrupted(
        probing(mock.url, out, resource), mock, signal.SIGKILL, lambda method, *_: method == "PATCH"
    )
    (left,) = mock.all(f"{resource}s")
    mock = Mock() if is_moved else mock
    mock.objects.clear()
    mock.add(f"{resource}s", {**theirs, "id": left["id"]})
    mock.habit = habit
    done = run(probing(mock.url, out, resource, "--clean"))
    check(
        len(mock.objects) == 1,
        f"{what}: --clean exits {done.returncode}, and {len(mock.objects)} of 1 foreign objects"
        " remain",
    )
finish()
