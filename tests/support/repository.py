"""A git repository of a test's own."""

import os
import subprocess

ALONE = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Test",
    "GIT_AUTHOR_EMAIL": "test@example.com",
    "GIT_COMMITTER_NAME": "Test",
    "GIT_COMMITTER_EMAIL": "test@example.com",
}


def environment():
    """Free of the variables that point git elsewhere when the tests run from a hook."""
    return {key: value for key, value in os.environ.items() if not key.startswith("GIT_")} | ALONE


def git(folder, *arguments):
    command = ["git", "-C", folder, *map(str, arguments)]
    done = subprocess.run(command, env=environment(), check=True, capture_output=True, text=True)
    return done.stdout.strip()


def commit(folder):
    """Everything in the folder, which becomes a repository if it is not one."""
    git(folder, "init", "--initial-branch=main")
    git(folder, "add", "--all")
    git(folder, "commit", "--allow-empty", "--message=Change")
    return git(folder, "rev-parse", "HEAD")
