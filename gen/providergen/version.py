"""The generator's version, which model.json records."""

VERSION = "0.3.0"
