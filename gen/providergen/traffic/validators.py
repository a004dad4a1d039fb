"""openapi-core's validators, set to run a spec's patterns with RE2."""

from typing import Any

from jsonschema.validators import extend
from openapi_core import (
    Config,
    V30RequestValidator,
    V30ResponseValidator,
    V31RequestValidator,
    V31ResponseValidator,
)
from openapi_core.validation.schemas.factories import SchemaValidatorsFactory

from providergen.patterns.keywords import KEYWORDS


def _with_re2(base: Any) -> Any:
    stock = base.schema_validators_factory
    extended = extend(stock.schema_validator_cls, KEYWORDS)  # type: ignore[no-untyped-call]
    factory = SchemaValidatorsFactory(extended, stock.format_checker)
    return type(base.__name__, (base,), {"schema_validators_factory": factory})


def _config(request: Any, response: Any) -> Config:
    return Config(
        # Validating the spec itself is slow, and refuses many real ones.
        spec_validator_cls=None,  # type: ignore[arg-type]
        request_validator_cls=_with_re2(request),
        response_validator_cls=_with_re2(response),
    )


CONFIGS = {
    "3.0.3": _config(V30RequestValidator, V30ResponseValidator),
    "3.1.0": _config(V31RequestValidator, V31ResponseValidator),
}
"""By the version of a bundle."""
