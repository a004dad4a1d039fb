"""The warning that every target gives the users of something deprecated."""

from providergen.model import Attribute, Resource


def deprecation_message(subject: Attribute | Resource) -> str:
    """Empty unless it is deprecated."""
    if not subject.deprecated:
        return ""
    return subject.deprecation or "This is deprecated, and a later release may remove it."
