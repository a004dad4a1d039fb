"""Leaving an optional number or switch out of the configuration writes 0 or false, and no plan
ever shows that."""

from harness import Mock, Tofu, check, finish

DEFAULTS = {"retention_days": 90, "verify_tls": True}


def habit(method, path, body):
    """What is absent or null has the server's default."""
    if method in ("POST", "PATCH"):
        body.update(
            {
                k: v
                for k, v in DEFAULTS.items()
                if body.get(k, None if method == "POST" else 1) is None
            }
        )


mock = Mock(habit)
tofu = Tofu(mock)
tofu.apply(
    'resource "mock_widget" "a" {\n name = "a"\n retention_days = 30\n verify_tls = true\n}',
    must=True,
)
done = tofu.apply('resource "mock_widget" "a" { name = "a" }')
now = {key: mock.all("widgets")[0][key] for key in DEFAULTS}
check(
    now == DEFAULTS or done.returncode != 0,
    f"a fresh create gives {DEFAULTS}; the removal (exit {done.returncode}, warns:"
    f" {'Warning: The' in done.stdout}) gives {now}; the next plan exits {tofu.plan().returncode}",
)
finish()
