import os
from pathlib import Path

import pytest
import yaml
from click.testing import CliRunner

import providergen
from providergen.cli import main
from small_specs import STRING, widgets
from spec_server import AUTH, serving

ROOT = Path(__file__).parent.parent

# Modules of tests/support whose fixtures several folders use.
pytest_plugins = ["demo", "gitea", "probing"]


@pytest.fixture(scope="session")
def shared():
    folder = Path(os.environ.get("PROVIDERGEN_SHARED", ROOT.parent / "shared")).resolve()
    if not (folder / "corpus").is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"the vendors' specs are not in {folder}; see checks/README.md")
    return folder


@pytest.fixture
def save(tmp_path):
    """Writes text, or data as YAML, to a file of this test's and returns its path."""

    def write(content, name="spec.yaml"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else yaml.safe_dump(content, sort_keys=False)
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def build(save):
    """Builds a spec and a config, each given as text or data."""

    def run(spec, config=None):
        return providergen.build(save(spec), save(config, "config.yaml") if config else None)

    return run


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command in this test's folder. An exception that escapes fails the test."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: CliRunner().invoke(
        main, [*map(str, arguments)], catch_exceptions=False
    )


@pytest.fixture
def home():
    """The server of a spec that is read by URL."""
    yield from serving()


@pytest.fixture
def spec_credentials(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv(AUTH, "Bearer made-up")


@pytest.fixture
def repository(cli, save, tmp_path):
    """What init --repository writes for a small spec."""
    done = cli("init", save(widgets(size=STRING)), "--repository", "repo", "--namespace", "Acme")
    assert done.exit_code == 0, done.output
    return tmp_path / "repo"
