"""A credential in the spec's URL is printed by generate and written by init into the config,
which is meant to be committed."""

from harness import HERE, Mock, check, finish, providergen, scratch

mock = Mock(lambda *_: (200, (HERE / "spec.yaml").read_bytes()))
for url in (
    f"{mock.url}/spec.yaml?private_token=URLSECRET",
    mock.url.replace("//", "//me:URLSECRET@") + "/spec.yaml",
):
    folder = scratch()
    done = providergen("generate", url, "--target", "model", cwd=folder)
    check(
        "URLSECRET" not in done.stdout,
        f"generate prints {[line for line in done.stdout.splitlines() if 'URLSECRET' in line]}",
    )
    providergen("init", url, "-o", "c.yaml", cwd=folder)
    text = (folder / "c.yaml").read_text() if (folder / "c.yaml").exists() else ""
    check(
        "URLSECRET" not in text,
        f"init writes {[line for line in text.splitlines() if 'URLSECRET' in line]}",
    )
finish()
