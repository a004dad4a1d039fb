"""A probe that fails half way replaces the complete observations of its resource."""

import os

from harness import Mock, check, finish, probing, run, scratch

mock, out = Mock(), scratch() / "o.yaml"
assert run(probing(mock.url, out, "listener")).returncode == 0
before, mock.calls[:] = out.read_text(), []
mock.habit = (
    lambda m, p, b: len(mock.calls) > 8
    and m == "POST"
    and (401, {"message": "The token has expired."})
)
done = run(probing(mock.url, out, "listener"))
check(
    out.read_text() == before,
    f"the probe exits {done.returncode}, and the file goes from {len(before.splitlines())} lines to"
    f" {len(out.read_text().splitlines())}",
)

out.write_text(before)
mock.calls[:], mock.habit = [], lambda m, p, b: m == "PATCH" and (
    503,
    {"message": "Down for maintenance"},
    {"Retry-After": 0},
)
done = run(probing(mock.url, out, "listener"))
check(
    done.returncode != 0 or out.read_text() == before,
    f"with every PATCH a 503, the probe exits {done.returncode}, and `updated` goes from"
    f" {before.count('updated')} to {out.read_text().count('updated')} places",
)
if os.environ.get("VERBOSE"):
    print(before, out.read_text())
finish()
