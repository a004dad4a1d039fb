"""A write that the API ignores succeeds, and state and outputs hold a value that the server
lacks."""

from harness import Mock, Tofu, check, finish

HCL = 'resource "mock_widget" "a" {{\n name = "a"\n {}\n}}'


def ignored_update(key, first, second):
    mock = Mock(lambda m, p, b: m == "PATCH" and mock.plain("GET", p, None))
    tofu = Tofu(mock)
    tofu.apply(HCL.format(first), must=True)
    done = tofu.apply(HCL.format(second))
    held, stored = mock.all("widgets")[0][key], tofu.state()[0][key]
    check(
        held == stored,
        f"update: exit {done.returncode}, warns: {'Warning: The' in done.stdout}; state has"
        f" {stored}, the server {held}; the next plan exits {tofu.plan().returncode}",
    )


ignored_update("size", "size = 1", "size = 2")
ignored_update("rules", 'rules = ["allow", "deny"]', 'rules = ["deny", "allow"]')

mock = Mock(lambda m, p, b: m == "POST" and b.update(region="us"))
tofu = Tofu(mock)
done = tofu.apply(HCL.format('region = "eu"'))
status = tofu.plan().returncode
check(
    done.returncode != 0 or status != 0,
    f"create in eu lands in us: exit {done.returncode}, warns: {'Warning: The' in done.stdout};"
    f" state has {[each['region'] for each in tofu.state()]}; the next plan exits {status}",
)
finish()
