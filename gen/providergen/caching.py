"""A cached property for the objects of which a run has tens of thousands."""

from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property:
        """Python 3.11's takes a lock, and gives each object a dictionary of its own."""

        def __init__(self, function):
            self._function, self._name, self.__doc__ = function, function.__name__, function.__doc__

        def __get__(self, instance, owner=None):
            if instance is None:
                return self
            value = self._function(instance)
            object.__setattr__(instance, self._name, value)
            return value
