"""Terraform stores text in NFC. An id that the server gives in another form is then another id,
and the object is lost."""

from harness import Mock, Tofu, check, finish

mock = Mock(
    lambda m, p, b: m == "POST" and (201, mock.add(p, {**b, "id": f"cafe\u0301-{next(mock.ids)}"}))
)
tofu = Tofu(mock)
first = tofu.apply('resource "mock_widget" "a" { name = "a" }')
second, third = tofu.apply(), tofu.destroy()
check(
    not mock.objects or first.returncode != 0,
    f"apply, apply and destroy exit {first.returncode}, {second.returncode}, {third.returncode},"
    f" and leave {len(mock.objects)} on the server",
)
finish()
