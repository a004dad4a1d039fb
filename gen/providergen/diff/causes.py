"""Which input caused a change, and where."""

from dataclasses import dataclass, replace

from providergen.diff.change import Change
from providergen.diff.guesses import is_our_guess
from providergen.diff.kinds import CLAIM_OF_RULE, LEVELS, Level
from providergen.diff.origins import Origin, origin_of
from providergen.diff.sides import Side
from providergen.document import Place
from providergen.model import Attribute, Reason

# A config can drop a check along with an attribute's flag or type, but not alter it.
_BEYOND_THE_CONFIG = ("enum-", "range-", "pattern-", "output-")
_CLAIMS = CLAIM_OF_RULE | {
    "required-attribute-added": "required",
    "pulumi-output-optional": "optional",
}


@dataclass(frozen=True)
class ChangeCause:
    inputs: tuple[str, ...]
    """`spec`, `config`, `observations` or `generator`; several if the models cannot tell."""
    file: str | None = None
    line: int | None = None
    pointer: str | None = None
    evidence: str | None = None
    is_our_guess: bool = False
    origin: Origin | None = None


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

    def of(self, change: Change) -> ChangeCause:
        side = self._old if _is_gone(change) else self._new
        inputs = self._inputs(change)
        cause = ChangeCause(inputs)
        rule, about = change.difference.rule, change.difference.about
        reasons = _winning(change.new, about)
        reason = next((r for r in reasons if r.claim == _CLAIMS.get(rule, r.claim)), None)
        if reason:
            cause = replace(cause, evidence=reason.message)
        if LEVELS[rule] is Level.WORDING:
            return cause
        is_guess = LEVELS[rule].breaks and is_our_guess(change, inputs, (self._old, self._new))
        origin = origin_of(change, self._old, self._new)
        cause = replace(cause, is_our_guess=is_guess, origin=origin)
        if not reason and "spec" not in inputs:
            return cause
        if origin and origin.side and origin.at and "spec" in inputs and not is_guess:
            edit = origin.side.position(origin.at)
            return replace(cause, file=edit[0], line=edit[1], pointer=origin.at.pointer)
        if side.inference:
            place = side.inference.place_of(reason) if reason else self._declared(side, change)
            file, line = side.position(place) if place else (None, None)
            return replace(cause, file=file, line=line, pointer=place and place.pointer)
        reason = reason or _reason_at_declaration(change.new or change.old)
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

    def _declared(self, side: Side, change: Change) -> Place | None:
        site = change.site if side is self._new else change.old_site or change.site
        if step := change.difference.step:
            choice = side.choice(site)
            operation = choice.lifecycle.operations.get(step) if choice else None
            return operation.at if operation else None
        field = side.field(site)
        return field.at if field else None


def _is_gone(change: Change) -> bool:
    return change.new is None or change.difference.rule == "operation-removed"


def _winning(attribute: object, about: str) -> list[Reason]:
    reasons = attribute.reasons if isinstance(attribute, Attribute) else ()
    return [reason for reason in reasons if reason.about == about and not reason.overruled]


def _reason_at_declaration(attribute: object) -> Reason | None:
    """A stored model keeps no declarations, but a reason often points at one."""
    if not isinstance(attribute, Attribute):
        return None
    ending = f"/properties/{attribute.wire_name}"
    for reason in attribute.reasons:
        start, found, _ = f"{reason.pointer}/".rpartition(f"{ending}/")
        if found:
            return replace(reason, pointer=start + ending)
    return None
