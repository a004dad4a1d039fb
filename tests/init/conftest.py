import pytest

from small_specs import STRING, widgets


@pytest.fixture
def repository(cli, save, tmp_path):
    done = cli("init", save(widgets(size=STRING)), "--repository", "repo", "--namespace", "Acme")
    assert done.exit_code == 0, done.output
    return tmp_path / "repo"
