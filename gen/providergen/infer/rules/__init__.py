"""The rules. Each looks at one field and may return evidence; docs/rules.md lists them all."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
