"""YAML for people to read and edit."""

import yaml


class Dumper(yaml.CSafeDumper):
    """Writes a repeated value out again, where PyYAML would make an anchor and an alias."""

    def ignore_aliases(self, data: object) -> bool:
        return True
