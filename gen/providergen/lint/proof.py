"""The calls that show a finding, from the observations."""

from collections.abc import Iterable

from providergen.infer.fields import Field


def proof_of(fields: Iterable[Field], word: str) -> list[str]:
    """For a fact or a setting. A resource's root stands for the resource."""
    experiments = []
    for field in fields:
        if seen := field.subject.context.observations:
            experiments.append(seen.proof(field.subject.lifecycle.create, field.wire_path, word))
    return list(dict.fromkeys(str(experiment) for experiment in experiments if experiment))
