"""The config: a superset of HashiCorp's generator_config.yml."""

from providergen.config.call_keys import OperationRef
from providergen.config.keys import (
    ActionEntry,
    DataSourceEntry,
    EphemeralEntry,
    GeneralSettings,
    Override,
    ResourceEntry,
    SchemaEntry,
    provider_name_fault,
)
from providergen.config.loading import Config, load_config

__all__ = [
    "ActionEntry",
    "Config",
    "DataSourceEntry",
    "EphemeralEntry",
    "GeneralSettings",
    "OperationRef",
    "Override",
    "ResourceEntry",
    "SchemaEntry",
    "load_config",
    "provider_name_fault",
]
