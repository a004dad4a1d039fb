"""One provider from a zip of the four real schemas and widget.yaml, built once."""

import zipfile
from functools import cache
from pathlib import Path

import pytest
import yaml

import providergen
import tofu

from . import servers

WIDGET = Path(__file__).with_name("widget.yaml")


def schema_files(shared):
    return [*sorted((shared / "cases/aws-cloudformation").glob("*.json")), WIDGET]


@cache
def generated(base, shared):
    out = base / "aws"
    out.mkdir()
    with zipfile.ZipFile(out / "schemas.zip", "w") as archive:
        for file in schema_files(shared):
            archive.write(file, file.name)
    providergen.generate(out / "schemas.zip", out)
    return out


@cache
def schemas(shared):
    return [yaml.load(file.read_bytes(), yaml.CSafeLoader) for file in schema_files(shared)]


built = cache(tofu.build)


@pytest.fixture
def out(tmp_path_factory, shared):
    return generated(tmp_path_factory.getbasetemp(), shared)


@pytest.fixture
def aws(shared):
    return servers.MockCloudControl(schemas(shared))


@pytest.fixture
def environment(aws, tmp_path):
    with servers.serving(aws.answer) as url:
        yield servers.environment(url, tmp_path)


@pytest.fixture
def space(out, environment):
    return built(out).workspace(**environment)
