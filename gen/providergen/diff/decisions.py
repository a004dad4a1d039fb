"""Changes to an attribute's flag, replacement and secrecy, and to how sure they are."""

from collections.abc import Iterator

from providergen.diff.change import Difference
from providergen.model import Attribute, Flag
from providergen.model.attribute import SETTING
from providergen.report.quoting import literal
from providergen.report.sentence import say

FLAG_WORDS = {
    Flag.REQUIRED: "required",
    Flag.OPTIONAL: "optional",
    Flag.OPTIONAL_COMPUTED: "optional and computed",
    Flag.COMPUTED: "read-only",
}


def flag_changes(old: Attribute, new: Attribute, was_reachable: bool) -> Iterator[Difference]:
    """`was_reachable` says whether users could set the object that holds it.

    If they could not, no configuration has that object, and so none can omit the attribute.
    """
    if old.flag is new.flag:
        return
    if new.flag is Flag.COMPUTED:
        rule, effect = "now-computed", "Configurations that set it are refused."
    elif new.flag is Flag.REQUIRED and was_reachable:
        rule, effect = "now-required", "Configurations that omit it are refused."
    elif new.flag is Flag.OPTIONAL and old.flag.is_computed and was_reachable:
        rule, effect = "computed-dropped", "Left unset, it no longer shows the server's value."
    elif old.flag is Flag.COMPUTED:
        rule, effect = "now-settable", ""
    elif old.flag is Flag.OPTIONAL:
        rule, effect = "computed-added", ""
    elif new.flag is Flag.OPTIONAL and new.pulumi_name:
        # Pulumi promises the output of a required input, and of no other.
        rule, effect = "pulumi-output-optional", "Its Pulumi output may now be absent."
    else:
        rule, effect = "now-optional", ""
    message = say(f"It was {{}}, and is now {{}}. {effect}".strip(), old.flag, new.flag)
    yield Difference(rule, message, {"flag": old.flag.value}, about="flag")


def replace_changes(old: Attribute, new: Attribute) -> Iterator[Difference]:
    if old.replace != new.replace:
        rule, message = "no-longer-replaces", "A change now updates the resource in place."
        if new.replace:
            rule, message = "now-replaces", "A change now replaces the resource."
        yield Difference(rule, say(message), {"replace": old.replace}, about="replace")
    if new.on_change == "refuse" and old.on_change != "refuse":
        message = "A change is now refused, since no update takes it."
        yield Difference("now-fixed", say(message), {"replace": True} if old.replace else {})


def secrecy_changes(old: Attribute, new: Attribute) -> Iterator[Difference]:
    if old.sensitive != new.sensitive:
        message = "It is no longer sensitive, so plans show it."
        if new.sensitive:
            message = "It is now sensitive, so an output that exposes it must be too."
        keep = {"sensitive": old.sensitive}
        yield Difference("sensitivity-changed", say(message), keep, about="sensitive")


def default_changes(old: Attribute, new: Attribute) -> Iterator[Difference]:
    """A default matters only where the attribute could be left out before, and still can."""
    if old.default == new.default or Flag.REQUIRED in (old.flag, new.flag):
        return
    if new.flag.is_settable:
        before, after = ("none" if a.default is None else literal(a.default) for a in (old, new))
        message = say("The default was {}, and is now {}.", before, after)
        yield Difference("default-changed", message, keywords=("default",))


def evidence_changes(old: Attribute, new: Attribute, changed: set[str]) -> Iterator[Difference]:
    """`changed` has the decisions whose own entry already points out a guess."""
    guesses = [about for about in new.guesses if about not in (*old.guesses, *changed)]
    for about in guesses:
        value = getattr(new, about)
        keep = {about: value.value if isinstance(value, Flag) else value}
        message = say(f"{_still(new, about)}, but that is now a guess.")
        yield Difference("new-guess", message, keep, about=about)
    if not guesses and not changed and _evidence(old) != _evidence(new):
        yield Difference("evidence-changed", say("The same decisions rest on other evidence."))


def _still(attribute: Attribute, about: str) -> str:
    if about == "flag":
        return f"It is still {FLAG_WORDS[attribute.flag]}"
    if about == "sensitive":
        return "It is still sensitive" if attribute.sensitive else "It is still not sensitive"
    return f"A change still {'replaces' if attribute.replace else 'does not replace'} the resource"


def _evidence(attribute: Attribute) -> object:
    """Without pointers and messages, which move with the order and the size of the spec."""
    of_flags = [reason for reason in attribute.reasons if reason.claim != SETTING]
    reasons = {(r.rule, r.about, r.claim, r.strength, r.overruled) for r in of_flags}
    return reasons, attribute.certainty, attribute.replace_certainty, attribute.sensitive_certainty
