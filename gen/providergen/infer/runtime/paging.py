"""The query parameter that asks a list for its next page."""

from providergen.model import Paging
from providergen.naming import fold
from providergen.spec import Kind, Operation

_STYLES = {
    "cursor": {"cursor", "pagetoken", "nexttoken", "continuationtoken", "marker", "after"},
    "last_id": {"startingafter"},
    "page": {"page", "pagenumber"},
    "offset": {"offset", "skip"},
}


def paging_of(operation: Operation) -> Paging | None:
    for style, names in _STYLES.items():
        for parameter in operation.parameters:
            if parameter.location != "query" or fold(parameter.name) not in names:
                continue
            schema = parameter.schema
            if style == "page" and schema.kind is Kind.STRING and not schema.has_default:
                return Paging("cursor", parameter.name)
            starts_at_zero = style == "page" and schema.default in (0, "0")
            return Paging("page_from_zero" if starts_at_zero else style, parameter.name)
    return None
