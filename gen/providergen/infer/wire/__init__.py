"""What a running provider must know beyond the flags. docs/api-differences.md describes it."""

from importlib import import_module
from pkgutil import iter_modules

# Importing a module registers what it infers.
for _module in iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
