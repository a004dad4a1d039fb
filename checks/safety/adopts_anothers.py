"""A create takes somebody else's object for its own, and a destroy deletes that."""

from harness import Mock, Tofu, check, finish


def list_fails_first(method, path, body):
    """The list before the create fails, and the one after it trails the write."""
    if (method, path) == ("GET", "/notes"):
        return (
            (200, [theirs])
            if any(call[0] == "POST" for call in mock.calls)
            else (503, {"message": "busy"}, {"Retry-After": 0})
        )
    return None


def no_body_and_lag(method, path, body):
    """The spec promises a body. None comes, and the list trails the write."""
    if path == "/widgets":
        return (201, mock.add(path, body) and None) if method == "POST" else (200, [theirs])
    return None


cases = {
    "the first list fails, and the second lags": ("note", list_fails_first),
    "201 with no body, and the list lags": ("widget", no_body_and_lag),
    "200 with the existing object, where the spec has only 201": (
        "widget",
        lambda m, p, b: m == "POST" and (200, theirs),
    ),
    "303 See Other to the existing object": (
        "widget",
        lambda m, p, b: m == "POST" and (303, None, {"Location": "/widgets/1"}),
    ),
    "a namesake, and no other fault": ("note", None),
}
for what, (kind, habit) in cases.items():
    mock = Mock(habit)
    theirs = mock.add(f"{kind}s", {"name": "prod"})
    tofu = Tofu(mock)
    done = tofu.apply(f'resource "mock_{kind}" "a" {{ name = "prod" }}')
    mock.habit = None
    tofu.destroy()
    left = [each["id"] for each in mock.all(f"{kind}s")]
    check(
        "1" in left,
        f"{what}: apply exits {done.returncode}, warns: {'Warning: The' in done.stdout}; theirs is"
        f" 1, and the destroy leaves {left}",
    )
finish()
