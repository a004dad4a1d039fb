"""A PUT sends the mask of an unmanaged secret back as its new value."""

from harness import Mock, Tofu, check, finish


def attempt(mask, keeps):

    def habit(method, path, body):
        # Most servers keep a secret that a PUT leaves out. The last one does not.
        if method == "PUT" and keeps:
            body.setdefault("api_key", mock.all("sites")[0]["api_key"])
        status, said = mock.plain(method, path, body)
        return status, {**said, "api_key": mask} if said and "api_key" in said else said

    mock = Mock(habit)
    tofu = Tofu(mock)
    tofu.apply('resource "mock_site" "a" { name = "a" }', must=True)
    mock.all("sites")[0]["api_key"] = "sk-0123456789abcdef"  # Set in the vendor's console.
    done = tofu.apply('resource "mock_site" "a" { name = "b" }')
    now = mock.all("sites")[0].get("api_key")
    check(
        now == "sk-0123456789abcdef",
        f"with the mask {mask!r} (keeps what is omitted: {keeps}), a rename (exit"
        f" {done.returncode}) left the key as {now!r}",
    )


for case in (
    ("********", True),
    ("sk-...cdef", True),
    ("sk_live_\u2026cdef", True),
    ("__REDACTED__", True),
    ("<sensitive>", True),
    ("********", False),
):
    attempt(*case)
finish()
