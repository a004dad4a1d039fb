"""An unset optional and computed field that follows the name keeps its old value in state and
outputs after a rename."""

from harness import Mock, Tofu, check, finish

mock = Mock(
    lambda m, p, b: b and "name" in b and "slug" not in b and b.update(slug=b["name"].lower())
)
tofu = Tofu(mock)
HCL = (
    'resource "mock_widget" "a" {{ name = "{}" }}\nresource "mock_alert" "b" {{ name ='
    " mock_widget.a.slug }}"
)
tofu.apply(HCL.format("Old"), must=True)
done = tofu.apply(HCL.format("New"))
held, passed_on = mock.all("widgets")[0]["slug"], mock.all("alerts")[0]["name"]
check(
    held == passed_on,
    f"exit {done.returncode}, warns: {'Warning: The' in done.stdout}; the slug is {held}, and what"
    f" refers to it has {passed_on}; the next plan exits {tofu.plan().returncode}",
)
finish()
