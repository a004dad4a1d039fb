"""A real Gitea on loopback, with SQLite and one administrator.

The fixture starts it once for each module that uses it.

    gitea.api               # http://127.0.0.1:PORT/api/v1
    gitea.user, gitea.password, gitea.token
    gitea.client()          # an httpx.Client for the API, signed in with the token
    gitea.spec              # a file that holds the spec which this server serves

`micromamba create -p DIR -c conda-forge gitea` installs it; put DIR/bin on PATH.
"""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest

from tofu import require

_NOBODY = 65534
_SETTINGS = """\
RUN_MODE = prod
WORK_PATH = {home}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
PATH = {home}/gitea.db
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[oauth2]
JWT_SIGNING_ALGORITHM = HS256
[cron]
ENABLED = false
[cron.update_checker]
ENABLED = false
[actions]
ENABLED = false
[mirror]
ENABLED = false
[webhook]
ALLOWED_HOST_LIST = loopback
[log]
LEVEL = Warn
"""


@dataclass(frozen=True)
class Gitea:
    url: str
    user: str
    password: str
    token: str
    spec: Path

    @property
    def api(self):
        return f"{self.url}/api/v1"

    def client(self, **options):
        headers = {"Authorization": f"token {self.token}"}
        return httpx.Client(
            base_url=self.api, headers=headers, trust_env=False, timeout=60, **options
        )


@pytest.fixture(scope="session")
def gitea():
    with running() as server:
        yield server


@contextmanager
def running():
    require("gitea")
    program = Path(shutil.which("gitea"))
    # Not under pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="gitea-") as folder:
        home, port = Path(folder), _free_port()
        settings = home / "app.ini"
        settings.write_text(_SETTINGS.format(home=home.as_posix(), port=port))
        path = f"{program.parent}{os.pathsep}{os.environ['PATH']}"
        options = {"cwd": home, "env": {"PATH": path, "HOME": folder, "USER": "nobody"}}
        if hasattr(os, "geteuid") and os.geteuid() == 0:
            # Gitea refuses to run as root.
            options |= {"user": _NOBODY, "group": _NOBODY, "extra_groups": []}
            for owned in (home, settings):
                os.chown(owned, _NOBODY, _NOBODY)
        command = [program, "--config", settings]

        def run(*arguments):
            done = subprocess.run([*command, *arguments], capture_output=True, text=True, **options)
            assert done.returncode == 0, done.stdout + done.stderr
            return done.stdout

        user, password = "keeper", secrets.token_hex(12)
        run("migrate")
        account = ("--username", user, "--password", password, "--email", "keeper@example.com")
        run("admin", "user", "create", "--admin", "--must-change-password=false", *account)
        token = run("admin", "user", "generate-access-token", "-u", user, "--scopes=all", "--raw")
        with (home / "log.txt").open("w") as log:
            server = subprocess.Popen([*command, "web"], stdout=log, stderr=log, **options)
        try:
            url = f"http://127.0.0.1:{port}"
            (home / "spec.json").write_bytes(_served_spec(url, server, home / "log.txt"))
            yield Gitea(url, user, password, token.split()[-1], home / "spec.json")
        finally:
            server.kill()
            server.wait()


def _free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def _served_spec(url, server, log):
    deadline = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(httpx.HTTPError):
            return httpx.get(f"{url}/swagger.v1.json", trust_env=False).raise_for_status().content
        time.sleep(0.2)
    pytest.fail(f"Gitea did not start:\n{log.read_text()}")
