"""The calls that show a finding, from the observations."""

from collections.abc import Iterable

from providergen.infer.fields import Field


def proof_of(fields: Iterable[Field], word: str) -> list[str]:
    """For a fact or a setting. A resource's root stands for the resource."""
    found = (
        seen.proof(field.subject.lifecycle.create, field.wire_path, word)
        for field in fields
        if (seen := field.subject.survey.observations)
    )
    return list(dict.fromkeys(str(experiment) for experiment in found if experiment))
