"""An answer that is not about the object drops it from state."""

from harness import Mock, Tofu, check, finish

WIDGET, HOOK = (
    'resource "mock_widget" "a" { name = "a" }',
    'resource "mock_hook" "a" { name = "a" }',
)
cases = {
    "a gateway's JSON 404 for every path": (
        WIDGET,
        "widgets",
        lambda m, p, b: (404, {"message": "Not Found"}),
    ),
    "a JSON 404 for the object, which the list still shows": (
        WIDGET,
        "widgets",
        lambda m, p, b: p != "/widgets" and (404, {"message": "Not Found"}),
    ),
    'a list that answers 200 {"message": "Down for maintenance"}': (
        HOOK,
        "hooks",
        lambda m, p, b: (200, {"message": "Down for maintenance"}),
    ),
    "a list that answers 200 with no body": (HOOK, "hooks", lambda m, p, b: (200, None)),
    "a proxy's HTML 404": (WIDGET, "widgets", lambda m, p, b: (404, b"<h1>Not Found</h1>")),
}
for what, (hcl, collection, habit) in cases.items():
    mock = Mock()
    tofu = Tofu(mock)
    tofu.apply(hcl, must=True)
    mock.habit = habit
    done = tofu.destroy()
    mock.habit = None
    tofu.apply()
    count = len(mock.all(collection))
    check(
        count == 1,
        f"{what}: destroy exits {done.returncode}; after the next apply the server has {count}",
    )
finish()
