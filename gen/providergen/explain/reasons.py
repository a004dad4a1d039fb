"""Why an attribute has its flags."""

from collections.abc import Iterator

from providergen.emit.deprecation import deprecation_message
from providergen.explain.addresses import TypedAddress, find
from providergen.explain.importing import importing_lines
from providergen.explain.snippets import key, override_lines
from providergen.explain.wire import (
    attribute_settings,
    further_calls,
    resource_settings,
    setting_lines,
)
from providergen.findings import printable
from providergen.model import Attribute, Flag
from providergen.model.sections import TYPE_KINDS
from providergen.pipeline import Build
from providergen.report.phrases import decision


def explanation(built: Build, typed: str) -> str:
    address = find(built.model, typed)
    attribute = address.attribute
    lines = _attribute(built, address, attribute) if attribute else _resource(built, address)
    return "\n".join(map(printable, lines))


def _resource(built: Build, address: TypedAddress) -> Iterator[str]:
    resource = address.resource
    yield str(address)
    for step, operation in resource.operations.items():
        label = TYPE_KINDS[address.section].key_of(step)
        yield f"  {label:<7}{operation or 'none'}"
    yield from further_calls(resource)
    if resource.identity:
        yield f"  identified by {', '.join(resource.identity)}"
    if resource.deprecated:
        yield f"  deprecated: {deprecation_message(resource)}"
    yield from setting_lines(built, resource_settings(resource))
    yield from importing_lines(built, resource)
    yield ""
    yield from _members(address)
    yield ""
    yield f"A ? marks a guess. Explain {address}.ATTRIBUTE for the reasons."


def _members(address: TypedAddress) -> Iterator[str]:
    width = max((len(member.name) for member in address.members), default=0)
    for member in address.members:
        shown = {"flag": member.flag.value}
        shown |= {about: about for about in ("replace", "sensitive") if getattr(member, about)}
        shown = {"flag": "", **dict.fromkeys(member.guesses, "update")} | shown
        marks = (text + "?" * (about in member.guesses) for about, text in shown.items())
        yield f"  {member.name:<{width}}  {member.type_name:<13} {' '.join(marks)}"


def _attribute(built: Build, address: TypedAddress, attribute: Attribute) -> Iterator[str]:
    origin = (
        f'"{attribute.wire_name}" in the API' if attribute.wire_name else "added by providergen"
    )
    for step, name in attribute.wire_names.items():
        origin += f', "{name}" in the {step}' if name != attribute.wire_name else ""
    yield f"{address}: {attribute.type_name}, {origin}"
    if attribute.deprecated:
        yield f"deprecated: {deprecation_message(attribute)}"
    if upload := attribute.upload:
        yield f"sent as a file, or read from {upload.path}, and compared by {upload.digest}"
    certainties = {"flag": attribute.certainty}
    if attribute.flag.is_settable and address.section == "resources":
        certainties["replace"] = attribute.replace_certainty
    certainties["sensitive"] = attribute.sensitive_certainty
    for about, certainty in certainties.items():
        yield ""
        yield f"{decision(attribute, about)} ({certainty})"
        reasons = [reason for reason in attribute.reasons if reason.about == about]
        reasons.sort(key=lambda reason: (reason.overruled, reason.claim == "user_sets"))
        for reason in reasons:
            file, line = built.position(reason)
            yield f"  {'overruled: ' if reason.overruled else ''}{reason.message}"
            yield f"    {file}:{line} ({reason.rule}, {reason.strength})"
        if not reasons:
            yield "  Nothing suggests otherwise."
    yield from setting_lines(built, attribute_settings(attribute))
    if attribute.attributes:
        yield from ("", "Members", *_members(address))
    if attribute.wire_name:
        yield from (
            "",
            "To change it, keep the line that you need from these and put it in the config:",
            "",
        )
        lines = override_lines(built, [(address, _alternatives(address, attribute))])
        yield from (f"  {line}" for line in lines)


def _alternatives(address: TypedAddress, attribute: Attribute) -> list[str]:
    flag, *others = (flag for flag in Flag if flag is not attribute.flag)
    lines = [f"{key(address.path)}:", f"  flag: {flag}  # or {', '.join(others)}"]
    if attribute.flag.is_settable and address.section == "resources":
        lines.append(f"  replace: {str(not attribute.replace).lower()}")
    return [*lines, f"  sensitive: {str(not attribute.sensitive).lower()}"]
