"""The specs and configs on which two commits are compared, and each commit as a package."""

import io
import json
import shutil
import subprocess
import tarfile
from collections.abc import Collection
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]

# What a first provider for each API would have, by the path of each create.
FIVE = {
    "Fabric": (
        "/fabric/v4/connections",
        "/fabric/v4/connections/{connectionId}/routingProtocols",
        "/fabric/v4/networks",
        "/fabric/v4/routers",
        "/fabric/v4/serviceProfiles",
    ),
    "GitHub": (
        "/orgs/{org}/repos",
        "/orgs/{org}/teams",
        "/repos/{owner}/{repo}/branches/{branch}/protection",
        "/repos/{owner}/{repo}/hooks",
        "/repos/{owner}/{repo}/labels",
    ),
}
_FIRST_STEPS = {"resources": "create", "data_sources": "read"}

Model = dict[str, Any]


def install(commit: str | None, folder: Path) -> Path:
    """Lays out a commit, or else the working tree, as pip would. Returns the PYTHONPATH."""
    source = ROOT
    if commit:
        archive = ["git", "-C", ROOT, "archive", "--end-of-options", commit, "gen", "templates"]
        done = subprocess.run(archive, capture_output=True, check=False)
        if done.returncode:
            raise SystemExit(f"Cannot read the commit {commit}: {done.stderr.decode().strip()}")
        source = folder / "source"
        with tarfile.open(fileobj=io.BytesIO(done.stdout)) as files:
            files.extractall(source, filter="data")
    package = shutil.copytree(source / "gen/providergen", folder / "packages/providergen")
    shutil.copytree(source / "templates", package / "templates")
    return package.parent


def common_config(models: list[Model], creates: Collection[str] = ()) -> str:
    """Lists what all of the models have, or only the resources with these creates."""
    config = {}
    for section, step in _FIRST_STEPS.items():
        newest, *others = (_names_by_call(model[section], step) for model in models)
        config[section] = {
            name: {step: {"method": method, "path": path}}
            for (method, path), name in newest.items()
            if all((method, path) in other for other in others)
            if not creates or (step == "create" and path in creates)
        }
    if creates and len(config["resources"]) != len(creates):
        raise SystemExit(f"Not every commit finds a resource at each of {', '.join(creates)}.")
    return json.dumps(config, indent=1)


def _names_by_call(types: list[dict[str, Any]], step: str) -> dict[tuple[str, str], str]:
    calls = ((one["operations"][step], one["name"]) for one in types)
    return {(call["method"], call["path"]): name for call, name in calls}
