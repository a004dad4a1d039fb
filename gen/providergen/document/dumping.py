"""YAML for people to read and edit."""

import re

import yaml


class Dumper(yaml.CSafeDumper):
    """Writes a repeated value out again, where PyYAML would make an anchor and an alias."""

    def ignore_aliases(self, data: object) -> bool:
        return True


# PyYAML would leave a text such as 5e3 without quotes, and YAML 1.2 reads that as a number.
Dumper.add_implicit_resolver(
    "tag:yaml.org,2002:float", re.compile(r"-?\d+(\.\d+)?[eE][-+]?\d+$"), list("-0123456789")
)
