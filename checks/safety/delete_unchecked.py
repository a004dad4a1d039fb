"""A destroy reports success, and forgets the object, though a read would show that it is still
there."""

from harness import Mock, Tofu, check, finish

cases = {
    "DELETE is redirected (303) to a login page": lambda m, p, b: (
        (303, None, {"Location": "/login"})
        if m == "DELETE"
        else p == "/login" and (200, b"<h1>Sign in</h1>", {"Content-Type": "text/html"})
    ),
    'DELETE answers 200 {"deleted": false}': (
        lambda m, p, b: m == "DELETE" and (200, {"deleted": False, "reason": "in use"})
    ),
}
for what, habit in cases.items():
    mock = Mock(habit)
    tofu = Tofu(mock)
    tofu.apply('resource "mock_widget" "a" { name = "a" }', must=True)
    done = tofu.destroy()
    check(
        done.returncode != 0 and tofu.state(),
        f"{what}: exit {done.returncode}, {len(tofu.state())} in state, {len(mock.objects)} on the"
        " server",
    )
finish()
