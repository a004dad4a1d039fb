"""The config: a superset of HashiCorp's generator_config.yml."""

from providergen.config.attribute_keys import Override, SchemaEntry
from providergen.config.formats import provider_name_fault
from providergen.config.keys import GeneralSettings
from providergen.config.loading import Config, load_config
from providergen.config.resource_keys import (
    ActionEntry,
    DataSourceEntry,
    EphemeralEntry,
    OperationRef,
    ResourceEntry,
)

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
