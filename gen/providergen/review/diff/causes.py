"""Which input caused a change, and where."""

from dataclasses import dataclass, replace
from functools import cache

from providergen.document import Place
from providergen.infer.coherence import descendants
from providergen.infer.resources import decided_fields
from providergen.model import Attribute, Reason
from providergen.review.diff.change import Change
from providergen.review.diff.kinds import LEVELS, Level
from providergen.review.diff.sides import Side

# A config can drop a check along with an attribute's flag or type, but not alter it.
_BEYOND_THE_CONFIG = ("enum-", "range-", "pattern-", "deprecation-")
_CLAIMS = {
    "now-computed": "server_sets",
    "now-settable": "user_sets",
    "now-required": "required",
    "required-attribute-added": "required",
    "now-optional": "optional",
    "pulumi-output-optional": "optional",
    "computed-added": "server_fills",
    "computed-dropped": "server_leaves",
}


@dataclass(frozen=True)
class Cause:
    inputs: tuple[str, ...]
    """`spec`, `config`, `observations` or `generator`; several if the models cannot tell."""
    file: str | None = None
    line: int | None = None
    pointer: str | None = None
    evidence: str | None = None


class Causes:
    def __init__(self, old: Side, new: Side) -> None:
        self._old, self._new = old, new
        stamps = {
            "spec": "spec_digest",
            "config": "config_digest",
            "generator": "generator_version",
        }
        self._differing = tuple(
            name
            for name, stamp in stamps.items()
            if getattr(old.model, stamp) != getattr(new.model, stamp)
        )
        self._places = cache(self._declarations)

    def of(self, change: Change) -> Cause:
        side = self._old if _is_gone(change) else self._new
        cause = Cause(self._inputs(change))
        rule, about = change.difference.rule, change.difference.about
        reasons = _winning(change.new, about)
        reason = next((r for r in reasons if r.claim == _CLAIMS.get(rule, r.claim)), None)
        if reason:
            cause = replace(cause, evidence=reason.message)
        is_listed = LEVELS[rule] is not Level.WORDING
        if not is_listed or (not reason and "spec" not in cause.inputs):
            return cause
        if side.inference:
            place = self._cited(side, reason) if reason else self._declared(side, change)
            file, line = side.position(place) if place else (None, None)
            return replace(cause, file=file, line=line, pointer=place and place.pointer)
        reason = reason or _naming(change.new or change.old)
        return replace(cause, file=reason.file or None, pointer=reason.pointer) if reason else cause

    def _inputs(self, change: Change) -> tuple[str, ...]:
        about = change.difference.about
        files = [{r.file for r in _winning(side, about)} for side in (change.old, change.new)]
        is_configured = "config" in files[0] | files[1]
        if is_configured and "config" in self._differing:
            return ("config",)
        if "observations" in files[0] | files[1] and not is_configured:
            return ("observations",)
        is_beyond = change.difference.rule.startswith(_BEYOND_THE_CONFIG) or about == "sensitive"
        possible = tuple(name for name in self._differing if name != "config" or not is_beyond)
        # With every stamp equal, only --name is left, which stands in for a key of the config.
        return possible or self._differing or ("config",)

    def _cited(self, side: Side, reason: Reason) -> Place | None:
        documents = side.inference.documents if side.inference else []
        document = next((d for d in documents if d.relative_name == reason.file), None)
        return Place(document, reason.pointer) if document else None

    def _declared(self, side: Side, change: Change) -> Place | None:
        site, is_new = change.site, side is self._new
        places = self._places(is_new, site.section, site.name)
        step = change.difference.step
        return places.get(f"/{step}" if step else site.path)

    def _declarations(self, is_new: bool, section: str, name: str) -> dict[str, Place]:
        """Of a resource and its attributes by path, and of its operations by `/` and step."""
        inference = (self._new if is_new else self._old).inference
        choice = next((c for c in getattr(inference, section, ()) if c.name == name), None)
        if inference is None or choice is None:
            return {}
        root = decided_fields(choice, replace(inference.survey, findings=[], unmatched=[]))
        steps = {f"/{step}": found.at for step, found in choice.lifecycle.operations.items()}
        return steps | {field.path: field.at for field in (root, *descendants(root))}


def _is_gone(change: Change) -> bool:
    return change.new is None or change.difference.rule == "operation-removed"


def _winning(attribute: object, about: str) -> list[Reason]:
    reasons = attribute.reasons if isinstance(attribute, Attribute) else ()
    return [reason for reason in reasons if reason.about == about and not reason.overruled]


def _naming(attribute: object) -> Reason | None:
    """A stored model keeps no declarations, but a reason often points at one."""
    if not isinstance(attribute, Attribute):
        return None
    ending = f"/properties/{attribute.wire_name}"
    for reason in attribute.reasons:
        start, found, _ = f"{reason.pointer}/".rpartition(f"{ending}/")
        if found:
            return replace(reason, pointer=start + ending)
    return None
