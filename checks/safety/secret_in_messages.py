"""Sensitive values reach errors and the debug log: a secret that a create returns and a path
takes, and a sensitive number."""

from harness import Mock, Tofu, check, finish

mock = Mock(
    lambda m, p, b: (
        (201, {**b, "token": "INVITESECRET"}) if m == "POST" else (403, {"message": "Forbidden."})
    )
)
tofu = Tofu(mock)
done = tofu.apply('resource "mock_invite" "a" { name = "a" }')
check(
    "INVITESECRET" not in done.stdout,
    f"the error: {[line for line in done.stdout.splitlines() if 'INVITESECRET' in line]}",
)

mock = Mock(lambda m, p, b: (201 if m == "POST" else 200, {"name": "a", "token": "INVITESECRET"}))
tofu = Tofu(mock)
tofu.env["TF_LOG"] = "debug"
done = tofu.apply('resource "mock_invite" "a" { name = "a" }', must=True)
check(
    "INVITESECRET" not in done.stdout,
    "the debug log of a create that succeeds must not hold the token",
)

mock = Mock(lambda m, p, b: (400, {"message": "Invalid.", "input": b}))
tofu = Tofu(mock)
tofu.env.update(TF_VAR_pin="73914562", TF_VAR_password="PASSWORDSECRET")
done = tofu.apply(
    'variable "pin" {}\nvariable "password" {}\nresource "mock_widget" "a" {\n name = "a"\n pin ='
    " var.pin\n password = var.password\n}"
)
for secret in ("73914562", "PASSWORDSECRET"):
    check(
        secret not in done.stdout,
        "an error that quotes the request:"
        f" {[line for line in done.stdout.splitlines() if secret in line]}",
    )
finish()
