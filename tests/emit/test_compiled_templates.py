"""Compiled templates are kept with Python's bytecode, which never changes what they say."""

import sys

import pytest
from jinja2 import DictLoader

from providergen.rendering import templates


@pytest.fixture
def bytecode(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    return lambda: list(tmp_path.rglob("*.j2c"))


def rendered(text, **options):
    environment = templates("docs", **options)
    environment.loader = DictLoader({"page": text})
    return environment.get_template("page").render(word="<")


def test_other_text_or_options_are_compiled_again(bytecode):
    assert rendered("a {{ word }}") == "a <"
    assert len(bytecode()) == 1
    assert rendered("b {{ word }}") == "b <"
    assert rendered("b {{ word }}", autoescape=True) == "b &lt;"


@pytest.mark.parametrize("kept", [0, 20, 60, -5])
def test_a_damaged_file_is_passed_over(bytecode, kept):
    rendered("a {{ word }}")
    (file,) = bytecode()
    file.write_bytes(file.read_bytes()[:kept])
    assert rendered("a {{ word }}") == "a <"


def test_nothing_is_written_where_python_writes_no_bytecode(bytecode, monkeypatch):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    assert rendered("a {{ word }}") == "a <"
    assert not bytecode()


def test_a_folder_that_cannot_be_made_is_no_error(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setattr(sys, "pycache_prefix", str(tmp_path / "file"))
    monkeypatch.setattr(sys, "dont_write_bytecode", False)
    assert rendered("a {{ word }}") == "a <"
