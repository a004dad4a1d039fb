import errno
import itertools
import json
import multiprocessing
import os
import signal
from pathlib import Path

import pytest

from providergen.findings import InputError
from providergen.writer import MANIFEST, Changes, compare, write

OLD = {
    "model": {"model.json": "one\n"},
    "terraform": {"tf/main.go": "main\n", "tf/gone/deep/a.go": "a\n", "tf/x": "x\n", "tf/y/z": "z"},
}
NEW = {
    "model": {"model.json": "two\n"},
    "terraform": {"tf/main.go": "main\n", "tf/new/b.go": "é\n", "tf/x/w": "w\n", "tf/y": "y\n"},
}


def tree(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() if path.is_file() else None
        for path in folder.rglob("*")
    }


@pytest.fixture
def out(tmp_path):
    write(tmp_path / "out", OLD)
    return tmp_path / "out"


def test_regenerating_gives_what_a_first_run_gives(out, tmp_path):
    before = tree(out)
    expected = Changes(
        created=("tf/new/b.go", "tf/x/w", "tf/y"),
        changed=("model.json",),
        removed=("tf/gone/deep/a.go", "tf/x", "tf/y/z"),
        unchanged=("tf/main.go",),
    )
    assert compare(out, NEW) == expected
    assert tree(out) == before
    assert write(out, NEW) == expected
    write(tmp_path / "fresh", NEW)
    assert tree(out) == tree(tmp_path / "fresh")
    assert (out / "tf/new/b.go").read_bytes() == b"\xc3\xa9\n"


def test_compare_makes_no_folder(tmp_path):
    assert compare(tmp_path / "out", {"model": OLD["model"]}) == Changes(created=("model.json",))
    assert tree(tmp_path) == {}


def test_the_manifest_lists_paths_by_target(tmp_path):
    write(tmp_path, {"b": {"z": "", "y": ""}, "a": {"x": ""}})
    manifest = json.loads((tmp_path / MANIFEST).read_text())
    assert manifest == {"format": 1, "targets": {"a": ["x"], "b": ["y", "z"]}}


def test_other_targets_are_kept_and_remembered(out):
    assert write(out, {"model": NEW["model"]}) == Changes(changed=("model.json",))
    assert write(out, {"terraform": {}}).removed == tuple(sorted(OLD["terraform"]))
    assert set(tree(out)) == {MANIFEST, "model.json"}


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_unchanged_files_are_not_rewritten(out, newline):
    files = [path for path in out.rglob("*") if path.is_file()]
    for file in files:
        file.write_bytes(file.read_bytes().replace(b"\n", newline))
        os.utime(file, (1, 1))
    changes = write(out, OLD)
    assert changes == Changes(unchanged=("model.json", *sorted(OLD["terraform"])))
    assert {file.stat().st_mtime for file in files} == {1}


def test_a_changed_file_keeps_its_permissions(out):
    (out / "model.json").chmod(0o640)
    write(out, NEW)
    assert (out / "model.json").stat().st_mode & 0o777 == 0o640


def test_foreign_files_and_their_folders_stay(out):
    (out / "tf/gone/notes.md").write_text("mine")
    (out / "empty").mkdir()
    write(out, NEW)
    assert [path.name for path in (out / "tf/gone").iterdir()] == ["notes.md"]
    assert (out / "empty").is_dir()


@pytest.mark.parametrize("action", [write, compare])
@pytest.mark.parametrize(
    ("foreign", "named"),
    [("tf/new/b.go", "tf/new/b.go"), ("tf/new", "tf/new"), ("tf/y/mine", "tf/y")],
)
def test_a_foreign_file_in_the_way_is_refused(out, action, foreign, named):
    (out / foreign).parent.mkdir(exist_ok=True)
    (out / foreign).write_text("mine")
    before = tree(out)
    with pytest.raises(InputError, match="did not write this") as caught:
        action(out, NEW)
    assert [finding.file for finding in caught.value.findings] == [str(out / named)]
    assert tree(out) == before


def test_identical_files_are_adopted(out):
    (out / MANIFEST).unlink()
    assert len(write(out, OLD).unchanged) == 5
    assert write(out, NEW).changed == ("model.json",)


def test_an_output_folder_that_is_a_file(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="out: cannot write the output: Not a directory"):
        write(tmp_path / "out", OLD)


@pytest.mark.parametrize("first_run", [False, True])
@pytest.mark.parametrize("fault", ["full disk", "Ctrl-C before", "Ctrl-C after"])
def test_a_failure_at_any_step_leaves_the_previous_output(tmp_path, monkeypatch, fault, first_run):
    out = tmp_path / "nested/out"
    if not first_run:
        write(out, OLD)
    before = tree(tmp_path)

    def failing(real):
        def step(*arguments, **options):
            if next(countdown):
                return real(*arguments, **options)
            if fault == "full disk":
                raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
            if fault == "Ctrl-C after":
                real(*arguments, **options)
            raise KeyboardInterrupt

        return step

    for name in ("write_bytes", "rename", "mkdir"):
        monkeypatch.setattr(Path, name, failing(getattr(Path, name)))
    for steps in itertools.count():
        countdown = itertools.count(steps, -1)
        try:
            write(out, NEW)
            break
        except InputError as error:
            assert str(error) == f"{out}: cannot write the output: No space left on device."
        except KeyboardInterrupt:
            assert fault != "full disk"
        assert tree(tmp_path) == before
    assert steps > 10
    assert next(countdown) >= 0, "the run that succeeded hid a failure"


def test_old_files_survive_a_roll_back_that_fails(out, monkeypatch):
    real = Path.rename

    def one_way(source, destination):
        if source.parent.name.startswith(".providergen-"):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return real(source, destination)

    monkeypatch.setattr(Path, "rename", one_way)
    with pytest.raises(InputError, match="Read-only file system"):
        write(out, NEW)
    assert {b"one\n", b"a\n"} <= set(tree(out).values())


def killed_at(steps, out, files):
    """Runs `write` in a process that is killed before that step. False if it had fewer steps."""

    def run():
        countdown = itertools.count(steps, -1)

        def fatal(real):
            def step(*arguments, **options):
                if not next(countdown):
                    os.kill(os.getpid(), signal.SIGKILL)
                return real(*arguments, **options)

            return step

        for name in ("rename", "mkdir", "rmdir", "unlink"):
            setattr(os, name, fatal(getattr(os, name)))
        write(out, files)

    process = multiprocessing.get_context("fork").Process(target=run)
    process.start()
    process.join()
    assert process.exitcode in (0, -signal.SIGKILL)
    return bool(process.exitcode)


def killed_before_the_manifest(tmp_path):
    """A folder in which every new file but the manifest is in place."""
    for steps in itertools.count():
        write(out := tmp_path / f"killed-{steps}", OLD)
        assert killed_at(steps, out, NEW)
        if (out / "tf/y").is_file():
            break
    return out


@pytest.mark.parametrize("is_repair_killed", [False, True])
def test_the_next_run_repairs_a_kill_at_any_step(tmp_path, is_repair_killed):
    def with_notes(name, files):
        write(tmp_path / name, files)
        (tmp_path / name / "tf/notes.md").write_text("mine")
        return tmp_path / name

    whole = [tree(with_notes("old", OLD)), tree(with_notes("new", NEW))]
    outcomes = []
    while killed_at(len(outcomes), out := with_notes(f"out-{len(outcomes)}", OLD), NEW):
        for steps in itertools.count() if is_repair_killed else ():
            if not killed_at(steps, out, {}):
                break
        write(out, {})  # With no target of its own, it can only repair.
        outcomes.append(whole.index(tree(out)))
    assert outcomes == sorted(outcomes)
    assert outcomes.count(0) > 10
    assert 1 in outcomes


def test_what_is_written_by_hand_after_a_kill_outlives_the_repair(tmp_path):
    out = killed_before_the_manifest(tmp_path)
    for path in ("model.json", "tf/new/b.go", "tf/new/hook.go"):
        (out / path).write_text("mine")
    write(out, {})
    assert list(tree(out).values()).count(b"mine") == 3
    assert (out / "tf/gone/deep/a.go").read_text() == "a\n"


def test_compare_tells_of_a_killed_run_and_changes_nothing(tmp_path):
    before = tree(out := killed_before_the_manifest(tmp_path))
    with pytest.raises(InputError, match="was killed"):
        compare(out, NEW)
    assert tree(out) == before


@pytest.mark.parametrize("text", ["{", '{"old": ["../mine"], "new": {}, "folders": []}'])
def test_a_damaged_journal_is_explained(tmp_path, text):
    out = killed_before_the_manifest(tmp_path)
    (out / ".providergen-swap/journal.json").write_text(text)
    with pytest.raises(InputError, match="unfinished run is damaged"):
        write(out, NEW)


def test_runs_at_once_take_turns(out, tmp_path):
    write(tmp_path / "new", NEW)
    whole = [tree(out), tree(tmp_path / "new")]
    with multiprocessing.get_context("fork").Pool(4) as pool:
        pool.starmap(write, [(out, OLD), (out, NEW)] * 30, chunksize=1)
    assert tree(out) in whole


@pytest.mark.parametrize(
    "path", ["../victim", "tf/../../victim", "{root}/victim", "..\\victim", "", "a\0", MANIFEST]
)
def test_no_path_leads_outside(out, tmp_path, path):
    path = path.format(root=tmp_path)
    (tmp_path / "victim").write_text("mine")
    with pytest.raises(InputError, match="not a path inside"):
        write(out, {"model": {path: "text"}})
    (out / MANIFEST).write_text(json.dumps({"format": 1, "targets": {"model": [path]}}))
    with pytest.raises(InputError, match="never writes"):
        write(out, {"model": {}})
    assert (tmp_path / "victim").read_text() == "mine"


@pytest.mark.parametrize("linked", ["tf", "model.json", MANIFEST])
def test_nothing_is_written_through_a_link(out, tmp_path, linked):
    (out / linked).symlink_to((out / linked).rename(tmp_path / "elsewhere"))
    before = tree(tmp_path)
    with pytest.raises(InputError, match="symbolic link"):
        write(out, NEW)
    assert tree(tmp_path) == before


def test_nothing_is_removed_through_a_link(out, tmp_path):
    (out / "tf/gone").symlink_to((out / "tf/gone").rename(tmp_path / "elsewhere"))
    assert write(out, NEW).removed == ("tf/x", "tf/y/z")
    assert (out / "tf/gone/deep/a.go").read_text() == "a\n"


def test_the_output_folder_itself_may_be_a_link(out, tmp_path):
    (tmp_path / "link").symlink_to(out)
    write(tmp_path / "link", NEW)
    assert (out / "model.json").read_text() == "two\n"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{\n<<<<<<< HEAD\n", r"\.json:2: .* is not JSON"),
        ("[]", "lacks"),
        ('{"format": 1, "targets": {"model": "a"}}', "has no paths"),
        ('{"format": 1, "targets": {"model": [[]]}}', "never writes"),
        ('{"format": 2}', "newer providergen"),
    ],
)
def test_a_damaged_manifest_is_explained(out, text, message):
    (out / MANIFEST).write_text(text)
    with pytest.raises(InputError, match=message):
        write(out, NEW)
