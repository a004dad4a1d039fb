"""Observations of the old spec outrank the new one, so diff passes a field that has become
required."""

from harness import HERE, Mock, check, finish, probing, providergen, run, scratch

folder, spec = scratch(), (HERE / "probe_spec.yaml").read_text()
assert run(probing(Mock().url, folder / "o.yaml", "listener")).returncode == 0
(folder / "c.yaml").write_text("observations: o.yaml\n")
(folder / "new.yaml").write_text(
    spec.replace("required: [name, protocol]", "required: [name, protocol, description]")
)
done = providergen("diff", HERE / "probe_spec.yaml", "new.yaml", "-c", "c.yaml", cwd=folder)
check(done.returncode != 0, f"diff exits {done.returncode}: {done.stdout.strip()!r}")
finish()
