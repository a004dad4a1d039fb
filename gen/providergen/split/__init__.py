"""The spec with its request and response schemas apart, and Python models made from that."""

import json

from providergen.infer import Inference

SPLIT_TARGETS = ("openapi", "python")


def emit_split(inference: Inference, target: str) -> dict[str, str]:
    """One target's files, by their paths relative to the output folder."""
    from providergen.split.document import role_split

    document = role_split(inference)
    if target == "openapi":
        return {"openapi/openapi.json": json.dumps(document, indent=2) + "\n"}
    from providergen.split.python import models  # datamodel-code-generator is slow to import

    return {"python/models.py": models(document)}
