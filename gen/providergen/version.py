"""The generator's version, which model.json records."""

VERSION = "0.2.0"
