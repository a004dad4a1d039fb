"""The project's checks. They run in the current environment, which `python3 run.py nox` sets up."""

import os
import shutil
import sys
import sysconfig
import tempfile
from pathlib import Path

import nox

nox.options.default_venv_backend = "none"
_QUICK = "not slow and not corpus and not servers and not pulumi and not release"
_QUICK += " and not simulation"

_PULUMI_PROGRAMS = [
    ("pulumi", "github.com/pulumi/pulumi/pkg/v3 v3.277.0", "cmd/pulumi"),
    ("pulumi-language-yaml", "github.com/pulumi/pulumi-yaml v1.25.0", "cmd/pulumi-language-yaml"),
]


def _run(session: nox.Session, tool: str, *arguments: str) -> None:
    """Takes the tool from nox's own environment, which need not be activated."""
    session.run(Path(sysconfig.get_path("scripts"), tool), *arguments)


def _pytest(session: nox.Session, marks: str) -> None:
    """A file's tests stay on one worker, because they share the provider that it builds."""
    # Reordering would start the files with one long test last, and leave the other workers idle.
    workers = "-n", "auto", "--dist", "loadfile", "--no-loadscope-reorder"
    _run(session, "pytest", "-m", marks, *workers, *session.posargs)


def _go_build(session: nox.Session, binary: Path, module: str, package: str) -> None:
    """`go install` refuses a module that has replace directives, so another one requires it."""
    path, version = module.split()
    stamp = f"-ldflags=-X github.com/pulumi/pulumi/sdk/v3/go/common/version.Version={version}"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "go.mod").write_text(f"module tool\n\ngo 1.26\n\nrequire {module}\n")
        options = "-C", folder, "-mod=mod", stamp, "-o", binary
        session.run("go", "build", *options, f"{path}/{package}")


def _install_pulumi(session: nox.Session) -> None:
    if not shutil.which("pulumi"):
        folder = Path(".tools/pulumi").resolve()
        for program, module, package in _PULUMI_PROGRAMS:
            if not (folder / "bin" / program).exists():
                _go_build(session, folder / "bin" / program, module, package)
        session.env["PATH"] = f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"


@nox.session
def lint(session: nox.Session) -> None:
    """Check style with ruff and black."""
    _run(session, "ruff", "check", ".")
    _run(session, "black", "--check", "--diff", "--quiet", ".")


@nox.session
def types(session: nox.Session) -> None:
    """Check types with mypy."""
    _run(session, "mypy")


@nox.session
def layers(session: nox.Session) -> None:
    """Check that imports point one way."""
    _run(session, "lint-imports")


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests that need only Python. Arguments after -- go to pytest."""
    _pytest(session, f"not targets and {_QUICK}")


@nox.session
def targets(session: nox.Session) -> None:
    """Run the tests that need other programs, such as Go and OpenTofu."""
    _pytest(session, f"targets and {_QUICK}")


@nox.session(default=False)
def slow(session: nox.Session) -> None:
    """Run the tests like those of `targets` that take too long for CI."""
    _pytest(session, "slow")


@nox.session(default=False)
def simulation(session: nox.Session) -> None:
    """Check the guarantees on 100,000 simulated APIs, and that each check is needed."""
    _run(session, "pytest", "-m", "simulation", "-n", "auto", *session.posargs)


@nox.session(default=False)
def corpus(session: nox.Session) -> None:
    """Hand every vendor's output to Go, OpenTofu and Pulumi."""
    _pytest(session, "corpus")


@nox.session(default=False, venv_backend="uv")
def lowest(session: nox.Session) -> None:
    """Run the tests that need only Python, with the oldest versions that pyproject.toml allows."""
    session.install("--resolution", "lowest-direct", "--editable", ".")
    session.install("--editable", ".[test]")
    session.run("pytest", "-m", f"not targets and {_QUICK}", *session.posargs)


@nox.session(default=False)
def servers(session: nox.Session) -> None:
    """Take generated resources through their life on real Keycloak, Prefect and Vault servers."""
    _pytest(session, "servers")


@nox.session(default=False)
def pulumi(session: nox.Session) -> None:
    """Build the Pulumi CLI, and run the plugin and its SDKs under it."""
    _install_pulumi(session)
    _pytest(session, "pulumi")


@nox.session(default=False)
def release(session: nox.Session) -> None:
    """Release a new repository with goreleaser, and install what that builds."""
    _install_pulumi(session)
    if not shutil.which("goreleaser"):
        prefix = Path(".tools/goreleaser").resolve()
        if not prefix.exists():
            options = "--yes", "--quiet", "--channel", "conda-forge", "--prefix", prefix
            session.run("micromamba", "create", *options, "goreleaser")
        path = session.env.get("PATH") or os.environ["PATH"]
        session.env["PATH"] = f"{prefix / 'bin'}{os.pathsep}{path}"
    _pytest(session, "release")


@nox.session(default=False)
def golden(session: nox.Session) -> None:
    """Regenerate out/ and the generated pages of docs/."""
    session.run(sys.executable, "tests/support/golden.py", *session.posargs)


@nox.session(default=False)
def benchmark(session: nox.Session) -> None:
    """Measure time and memory against the targets. After --, name an earlier commit."""
    session.run(sys.executable, "benchmarks/speed.py", *session.posargs)


@nox.session(default=False)
def rules(session: nox.Session) -> None:
    """Measure each inference rule by leaving it out."""
    session.run(sys.executable, "benchmarks/rules.py")
