"""Ordinary values ("hidden", "*", text with ***) are taken for masked secrets: a PUT erases
them, and drift is missed."""

from harness import Mock, Tofu, check, finish

mock = Mock()
tofu = Tofu(mock)
tofu.apply('resource "mock_site" "a" { name = "a" }', must=True)
console = {
    "visibility": "hidden",
    "blocked_paths": ["*", "/admin"],
    "description": "Deploy ***only*** on Mondays",
}
mock.all("sites")[0].update(console)
done = tofu.apply('resource "mock_site" "a" { name = "b" }')
for key, value in console.items():
    now = mock.all("sites")[0].get(key)
    check(
        now == value,
        f"a rename (exit {done.returncode}) left the unmanaged {key} {value!r} as {now!r}",
    )

tofu = Tofu(mock)
tofu.apply(
    'resource "mock_widget" "a" {\n name = "a"\n labels = { access = "read" }\n policy ='
    ' jsonencode({ action = "read" })\n}',
    must=True,
)
widget = mock.all("widgets")[0]
for key, drifted in (("policy", {"action": "*"}), ("labels", {"access": "*"})):
    before, widget[key] = widget[key], drifted
    status = tofu.plan().returncode
    check(status == 2, f"{key} drifted from {before} to {drifted}, and the plan exits {status}")
    widget[key] = before
finish()
