"""The file of observations that a command is about to write."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from providergen.config import Config
from providergen.document import parse, read
from providergen.findings import InputError
from providergen.infer import infer
from providergen.model import Model
from providergen.observations.file import SECTIONS, dump_observations, observations_in
from providergen.observations.records import Departure, Observations, Record, Table
from providergen.spec import Api
from providergen.traffic.settings import habits_in
from providergen.writer.single_file import check_replaceable, save


class Store:
    """Begins with what the file holds, so that a run on some resources keeps the others.
    Whoever saves it must have `reserved` the file since before it was read."""

    def __init__(self, path: Path) -> None:
        self.path, earlier = path, _earlier(path)
        self.records: dict[str, Record] = earlier.records() if earlier else {}
        self.responses: Table[Departure] = earlier.responses if earlier else {}

    @property
    def text(self) -> str:
        return dump_observations(self.records, self.responses, habits_in(self.records))

    def save(self) -> None:
        save(self.path, self.text, replaces=_is_observations)

    def is_named_in(self, config: Config) -> bool:
        named = config.settings.observations
        return named is not None and Path(config.locate(named)).resolve() == self.path.resolve()

    def model(self, api: Api, config: Config) -> Model:
        """What the spec and the config give with these observations."""
        with TemporaryDirectory() as folder:
            file = Path(folder, "observations.yaml")
            file.write_text(self.text, encoding="utf-8")
            return infer(api, observing(config, file)).model


def observing(config: Config, file: Path | None) -> Config:
    settings = config.settings.model_copy(update={"observations": file and str(file.resolve())})
    return replace(config, settings=settings)


def parsed(records: Mapping[str, Record]) -> Observations:
    return observations_in(parse(dump_observations(records, {}).encode(), "observations.yaml"))


def _earlier(path: Path) -> Observations | None:
    check_replaceable(path, _is_observations)
    if not path.is_file() or not path.stat().st_size:
        return None
    return observations_in(read(path))


def _is_observations(content: bytes) -> bool:
    try:
        data = parse(content, "").data
    except InputError:
        return False
    return isinstance(data, dict) and {"format", "resources"} <= data.keys() <= {*SECTIONS}
