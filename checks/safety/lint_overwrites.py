"""lint -o replaces a spec, a config or a released model, unless this very run reads it as a
document."""

import shutil

from harness import HERE, check, finish, providergen, scratch

for victim, arguments in (
    ("providergen.yaml", ["spec.yaml"]),
    ("next.yaml", ["spec.yaml"]),
    ("out/model.json", ["-c", "providergen.yaml"]),
):
    folder = scratch()
    for name in ("spec.yaml", "next.yaml"):
        shutil.copy(HERE / "probe_spec.yaml", folder / name)
    assert providergen("generate", "spec.yaml", "--target", "model", cwd=folder).returncode == 0
    (folder / "providergen.yaml").write_text("spec: spec.yaml\nreleased: out/model.json\n")
    before = (folder / victim).read_bytes()
    done = providergen("lint", *arguments, "-o", victim, cwd=folder)
    check(
        (folder / victim).read_bytes() == before,
        f"lint {' '.join(arguments)} -o {victim} exits {done.returncode}",
    )
finish()
