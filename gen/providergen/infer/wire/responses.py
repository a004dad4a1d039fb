"""How a field's value comes back, by the config's word or the observations'."""

from providergen.config import Override
from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field
from providergen.infer.patterns import go_pattern
from providergen.infer.wire.learnt import learnt
from providergen.model import Tolerance, Type
from providergen.observations.records import Fact
from providergen.spec import Kind, Mark
from providergen.vocabulary.actions import SAYS_NOT_RETURNED
from providergen.vocabulary.fields import UNORDERED_WORDS

_EXACT = Tolerance()
_SUITED = {
    "normalize": ("a string, or a collection of strings", {Type.STRING}),
    "unordered": ("a list", {Type.LIST}),
    "server_adds": ("a collection or json", {Type.LIST, Type.SET, Type.MAP, Type.JSON}),
    "unread_keys": ("a map or json", {Type.MAP, Type.JSON}),
}


def observed(field: Field, fact: Fact) -> bool:
    return fact in field.facts


def is_read_back(field: Field) -> bool:
    if field.override and field.override.read_back is not None:
        return field.override.read_back
    is_shown = field.is_read_back or may_be_absent(field) or bool(read_path(field))
    is_placed = field.override and (
        field.override.read_path or "read" in (field.override.wire_names or {})
    )
    seen = learnt(field)
    is_hidden = observed(field, Fact.NEVER_RETURNED) and not seen.get("may_be_absent")
    return bool(is_placed or seen.get("read_path")) or (is_shown and not is_hidden)


def may_be_absent(field: Field) -> bool:
    """Where a description says so. A read that the spec does not describe is taken to return what
    was sent, or some of it."""
    lifecycle = field.subject.lifecycle
    if field.sent and field.is_dual_role and SAYS_NOT_RETURNED.search(field.description):
        return bool(lifecycle.read) and not field.marked(Mark.WRITE_ONLY)
    if not lifecycle.read or not field.sent or field.returned or field.marked(Mark.WRITE_ONLY):
        return False
    if lifecycle.stored:
        return not lifecycle.stored.names
    response = lifecycle.read.response
    return response is None or response.schema.kind in (Kind.ANY, Kind.MAP)


def read_path(field: Field) -> tuple[str, ...]:
    """Where the read has it in another object, or has a field for what is a parameter here."""
    read = field.sides.get("read")
    if read and read.key[:-1] != field.key[:-1]:
        return read.key
    way = field.binding.read_as if field.binding else ()
    return tuple(key for member in way for key in member.key)


def is_returned_once(field: Field) -> bool:
    """Only the create's reply declares it, although the read returns what holds it."""
    holder = field.parent.shape.objects if field.parent else {}
    if "reply" not in field.sides or "read" in field.sides:
        return False
    reply = field.subject.lifecycle.reply
    return "read" in holder or bool(reply and field.sides["reply"] in reply.handed_out)


def tolerance_of(field: Field) -> Tolerance:
    seen = observed(field, Fact.NORMALISED)
    schema = field.shape.schema
    unordered = False
    if field.shape.type is Type.LIST:
        # The order of unique items may matter, but is no reason to replace anything.
        is_fixed = schema.marked(Mark.UNIQUE) and field.says(Question.CHANGE, Claim.REPLACES)
        is_set = schema.has_no_order or _is_named_like_a_set(field)
        unordered = bool(seen or is_fixed or is_set or field.is_changed_in_parts)
    # Others may write to a list that is changed by key.
    is_shared = field.is_changed_in_parts and (
        field.marked_list or field.subject.lifecycle.shared_list
    )
    adds = bool(learnt(field).get("server_adds") or is_shared)
    unread_keys = learnt(field).get("unread_keys") or ()
    if not (field.override or seen or unordered or adds or unread_keys):
        return _EXACT
    override = field.override or Override.empty()
    _check_types(field, override)
    respelt = seen and field.shape.innermost_type is Type.STRING
    normalize = override.normalize
    return Tolerance(
        any_case=normalize.case if normalize else respelt,
        any_whitespace=normalize.whitespace if normalize else respelt,
        strip=_pattern(field, normalize.strip) if normalize and normalize.strip else "",
        unordered=unordered if override.unordered is None else override.unordered,
        server_adds=adds if override.server_adds is None else override.server_adds,
        unread_keys=tuple(override.unread_keys or unread_keys),
    )


def _is_named_like_a_set(field: Field) -> bool:
    """A wrong yes only overlooks drift in the order. A wrong no plans a change for ever."""
    is_input = field.is_settable and field.sent is not None
    return (
        is_input
        and field.shape.innermost_type.is_scalar
        and not UNORDERED_WORDS.isdisjoint(field.words[-1:])
    )


def _check_types(field: Field, override: Override) -> None:
    for key, (wanted, types) in _SUITED.items():
        actual = field.shape.innermost_type if key == "normalize" else field.shape.type
        if getattr(override, key) and actual not in types:
            message = f"{key} is for {wanted}, and {field.path} is of type {field.shape.type}."
            raise field.config_error(message, key)


def _pattern(field: Field, written: str) -> str:
    pattern = go_pattern(written)
    if pattern is None:
        raise field.config_error(f'Go cannot run the pattern "{written}".', "normalize", "strip")
    return pattern
