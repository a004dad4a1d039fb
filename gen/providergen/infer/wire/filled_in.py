"""The config's `filled_in`: optional attributes to which the server gives a value of its own."""

from providergen.infer.coherence import descendants
from providergen.infer.evidence import Claim, Evidence, Question, Strength
from providergen.infer.wire.paths import field_at
from providergen.infer.wire.settings import ResourceDraft
from providergen.model import Flag
from providergen.naming import fold


def apply_filled_in(draft: ResourceDraft) -> None:
    root, said = draft.root, draft.stated("filled_in")
    if not said or not root.subject.lifecycle.create:
        return
    if said.value == ["all"]:
        fields = root.members
    elif "filled_in" in draft.choice.entry.model_fields_set:
        fields = list(filter(None, (field_at(root, path, said.at) for path in said.value)))
    else:
        # Not every resource of an API has each of these.
        fields = [field for field in root.members if fold(field.name) in map(fold, said.value)]
    evidence = Evidence(Claim.SERVER_FILLS, Strength.CONFIG, said.at, said.why, "configured_fill")
    for field in fields:
        is_stated = field.override and field.override.stated_flag
        has_required = any(part.flag is Flag.REQUIRED for part in (field, *descendants(field)))
        if field.is_settable and field.sides and not is_stated and not has_required:
            field.overrule(Question.FILL, evidence)
            draft.filled_in.add(field)
