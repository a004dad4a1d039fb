"""The lint rules. A rule registers by being here; docs/lint-rules.md is generated from them."""

from importlib import import_module
from pkgutil import iter_modules

for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
