"""With no delete, the plan promises a destroy and does not warn; the apply succeeds and leaves
the old object."""

from harness import Mock, Tofu, check, finish

mock = Mock()
tofu = Tofu(mock)
tofu.apply('resource "mock_ledger" "a" { name = "a" }', must=True)
tofu.write('resource "mock_ledger" "a" { name = "b" }')
plan = tofu.plan()
done = tofu.apply()
says = [
    line.strip()
    for line in plan.stdout.splitlines()
    if line.startswith(("Plan:", "Warning: The", "Error"))
]
check(
    len(mock.objects) == len(tofu.state()),
    f"the plan says {says}; the apply exits {done.returncode}; {len(mock.objects)} on the server,"
    f" {len(tofu.state())} in state",
)
finish()
