"""A second probe with the same -o takes the first one's journal for leftovers, and deletes the
object that it is working on."""

import os

from harness import Mock, check, finish, probing, run, scratch

out, second, mock = scratch() / "o.yaml", [], Mock()
alone = scratch() / "o.yaml"
assert run(probing(mock.url, alone, "listener")).returncode == 0


def habit(method, path, body):
    if method == "PATCH" and not second:
        second.append(None)
        second[0] = run(probing(mock.url, out, "quota"))


mock.habit = habit
first = run(probing(mock.url, out, "listener"))
print(
    f"the first exits {first.returncode} and the second {second[0].returncode}; {len(mock.objects)}"
    " objects are left"
)
check("Cleared" not in second[0].stdout, "the second must not delete the first one's live object")
check(
    second[0].returncode != 0 or "POST /quotas" in out.read_text(),
    "the second succeeded, so the file must hold what it found",
)
check(
    set(alone.read_text().splitlines()) <= set(out.read_text().splitlines()),
    "the first must find what it finds alone",
)
if os.environ.get("VERBOSE"):
    print(run(["diff", str(alone), str(out)]).stdout)
finish()
