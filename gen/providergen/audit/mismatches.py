"""What is amiss with one attribute, and what its users would have to edit because of it."""

from collections.abc import Iterator
from typing import NamedTuple

from providergen.audit.counterparts import (
    Counterparts,
    differ_in_order,
    layers,
    possible_flags,
)
from providergen.audit.published import Member
from providergen.findings import Severity
from providergen.model import Attribute, Certainty, Flag, Reason
from providergen.report.quoting import listed
from providergen.report.sentence import Sentence, say


class SchemaMismatch(NamedTuple):
    rule: str
    severity: Severity
    message: Sentence
    edit: Sentence | None = None
    reason: Reason | None = None


def mismatches(pair: Counterparts) -> Iterator[SchemaMismatch]:
    theirs, ours = pair.theirs, pair.ours
    if theirs and ours:
        for check in (_name, _flag, _secrecy, _type):
            yield from check(theirs, ours)
    elif ours:
        yield _missing(ours)
    else:
        message = say("The provider has it, and the spec does not.")
        yield SchemaMismatch("surplus-attribute", Severity.NOTE, message, say("Stop using it."))


def unstable_sets(resource: Member) -> Iterator[tuple[str, Member, SchemaMismatch]]:
    """A fault of the provider alone, so it needs no counterpart."""
    for path, member in resource.descendants():
        if member.layers[0] != "set" or member.flag is Flag.COMPUTED:
            continue
        if filled := [p for p, m in member.descendants() if m.flag is Flag.OPTIONAL_COMPUTED]:
            message = say(
                "A set with Optional+Computed members, so plans can show false changes: {}.",
                listed(sorted(filled, key=lambda path: path.count(".")), most=4),
            )
            yield path, member, SchemaMismatch("unstable-set", Severity.ERROR, message)


def _missing(ours: Attribute) -> SchemaMismatch:
    is_needed = ours.flag is Flag.REQUIRED
    message = say("The spec has it ({}), and the provider does not.", ours.flag)
    edit = say("Set it: it is new, and required.") if is_needed else None
    return SchemaMismatch(
        "missing-attribute", Severity.WARNING if is_needed else Severity.NOTE, message, edit
    )


def _name(theirs: Member, ours: Attribute) -> Iterator[SchemaMismatch]:
    if theirs.name != ours.name:
        message = say("providergen names it {}.", ours.name)
        yield SchemaMismatch(
            "different-name", Severity.NOTE, message, say("Rename it to {}.", ours.name)
        )


def _flag(theirs: Member, ours: Attribute) -> Iterator[SchemaMismatch]:
    if ours.flag in possible_flags(theirs):
        return
    published, edit = theirs.flag or Flag.OPTIONAL, None
    if ours.flag is Flag.REQUIRED:
        edit = say("Set it: it is now required.")
    elif ours.flag is Flag.COMPUTED:
        edit = say("Stop setting it: it is now computed.")
    elif ours.flag is Flag.OPTIONAL and published.is_computed:
        edit = say("Set it if anything refers to it: left unset, it is now null.")
    if {published, ours.flag} == {Flag.OPTIONAL, Flag.OPTIONAL_COMPUTED}:
        severity = Severity.NOTE
    else:
        severity = Severity.ERROR if ours.certainty is Certainty.STATED else Severity.WARNING
    message = say(f"Published as {{}}; should be {{}} ({ours.certainty}).", published, ours.flag)
    reason = _deciding(ours, published)
    if reason is None and ours.flag is Flag.OPTIONAL:
        message += say("Nothing shows that the server fills it in.")
    yield SchemaMismatch("wrong-flag", severity, message, edit, reason)


def _deciding(ours: Attribute, published: Flag) -> Reason | None:
    """The reason for that part of our flag which the published one contradicts."""
    if ours.flag is Flag.COMPUTED:
        claim = "server_sets"
    elif published is Flag.COMPUTED:
        claim = "user_sets"
    elif Flag.REQUIRED in (ours.flag, published):
        claim = "required" if ours.flag is Flag.REQUIRED else "optional"
    else:
        claim = "server_fills" if ours.flag.is_computed else "server_leaves"
    return next((r for r in ours.reasons if r.claim == claim and not r.overruled), None)


def _secrecy(theirs: Member, ours: Attribute) -> Iterator[SchemaMismatch]:
    if ours.sensitive and not theirs.sensitive:
        reason = next((r for r in ours.reasons if r.about == "sensitive"), None)
        message = say(f"Plans show it, and it is a secret ({ours.sensitive_certainty}).")
        edit = say("Mark any output that exposes it as sensitive.")
        yield SchemaMismatch("unmasked-secret", Severity.WARNING, message, edit, reason)


def _type(theirs: Member, ours: Attribute) -> Iterator[SchemaMismatch]:
    name, is_one = ours.name, layers(ours) == ("object",)
    if theirs.layers == layers(ours):
        if theirs.is_block != ours.block:
            message = say("It becomes a block." if ours.block else "A block becomes an attribute.")
            yield SchemaMismatch("block", Severity.NOTE, message, _block_edit(ours))
        return
    message = say("Published as {}; the spec has {}.", theirs.type_name, ours.type_name)
    if is_one and theirs.layers in (("list", "object"), ("set", "object")):
        reference = f"{name}[0]" if theirs.layers[0] == "list" else f"one({name})"
        edit = say("Refer to {}, not {}.", name, reference)
        if theirs.is_block != ours.block:
            edit = _block_edit(ours) + edit
        elif theirs.is_input and not theirs.is_block:
            edit = say("Write {}, with no brackets.", _assignment(ours)) + edit
        yield SchemaMismatch("wrapped-object", Severity.NOTE, message, edit)
        return
    if theirs.is_block != ours.block:
        edit = _block_edit(ours)
    else:
        edit = say("Use it as {}, not {}.", ours.type_name, theirs.type_name)
    severity = Severity.NOTE if differ_in_order(theirs, ours) else Severity.WARNING
    yield SchemaMismatch("different-type", severity, message, edit)


def _block_edit(ours: Attribute) -> Sentence:
    if ours.block:
        return say("Write it as a block: {}.", f"{ours.name} {{ ... }}")
    return say("Write {} in place of the block.", _assignment(ours))


def _assignment(ours: Attribute) -> str:
    value = {
        "object": "{ ... }",
        "list(object)": "[{ ... }]",
        "set(object)": "[{ ... }]",
        "map(object)": "{ KEY = { ... } }",
        "json": "jsonencode({ ... })",
    }.get(ours.type_name, "...")
    return f"{ours.name} = {value}"
