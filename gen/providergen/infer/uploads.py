"""Inputs that are sent as files, and the attributes that go with each."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from providergen.document import Place
from providergen.infer.fields import Field
from providergen.model import (
    Attribute,
    Checks,
    Constraint,
    Flag,
    Operation,
    Tolerance,
    Upload,
)
from providergen.model.attribute import SETTING
from providergen.naming import camel, fold, numbered
from providergen.spec import BrokenPart, Encoding


def file_evidence(field: Field, step: str) -> Place | None:
    """Where the spec or the config says that a step sends the field as a file."""
    side = field.sides.get(step)
    operation = field.subject.lifecycle.operations.get(step)
    if not side or not field.is_top or not operation or not operation.request:
        return None
    if operation.request.is_file:
        return side.at
    if operation.request.encoding is not Encoding.MULTIPART or len(side.key) > 1:
        return None
    if field.override and field.override.file is not None:
        return field.override_at if field.override.file else None
    return side.at if side.schema.holds_files else None


def is_upload(field: Field) -> bool:
    if not field.sent or not field.is_settable or not field.is_top:
        return False
    return bool(file_evidence(field, "create") or file_evidence(field, "update"))


def with_upload(field: Field, attribute: Attribute) -> tuple[Attribute, ...]:
    """The attribute holds the content. A path, a digest and a file name join it."""
    if not is_upload(field):
        if field.override and field.override.file:
            message = f"{field.path} cannot be a file: it is not an input of a multipart form."
            raise field.config_error(message, "file")
        return (attribute,)
    upload = _names(field)
    steps = tuple(step for step in ("create", "update") if file_evidence(field, step))
    about = f"{attribute.description.rstrip('.')}. " if attribute.description else ""
    content = replace(
        attribute,
        flag=Flag.OPTIONAL,
        default=None,
        checks=Checks(),
        stable=False,
        carried_by=steps,
        in_every_update=attribute.in_every_update and "update" in steps,
        null_when_unset=False,
        on_change=None,
        read_path=(),
        upload=upload,
        description=f"{about}The file's content, as text. State holds it, so prefer "
        f"`{upload.path}` for a large file.",
    )
    path = _beside(
        content,
        upload.path,
        f"The path of a file to upload, in place of `{content.name}`.",
    )
    digest = _beside(
        content,
        upload.digest,
        "The SHA-256 of the file, in hex. Set it only if the apply itself makes the file.",
    )
    digest = replace(
        digest,
        flag=Flag.OPTIONAL_COMPUTED,
        stable=True,
        sensitive=content.sensitive,
        checks=Checks(pattern="^[0-9a-f]{64}$"),
    )
    if not upload.file_name:
        return content, path, digest
    file_name = _beside(
        content,
        upload.file_name,
        "The name that the file is sent under. By default it is the last part of the path, or "
        f"`{content.wire_name}.txt` for content.",
    )
    return content, path, digest, replace(file_name, replace=content.replace)


def upload_constraints(root: Field) -> Iterator[Constraint]:
    for field in filter(is_upload, root.members):
        upload = _names(field)
        rule = "exactly_one_of" if field.flag is Flag.REQUIRED else "conflicts"
        yield Constraint(rule, (field.name, upload.path))
        yield Constraint("conflicts", (field.name, upload.digest))


def check_sendable(root: Field, operations: Mapping[str, Operation | None]) -> None:
    """Raises BrokenPart for a body that is neither JSON, a form nor a file."""
    for step in ("create", "update"):
        call, stated = operations.get(step), root.subject.lifecycle.operations.get(step)
        if not call or not stated or not stated.request or stated.request.is_file:
            continue
        has_inputs = any(step in field.sides and field.is_settable for field in root.members)
        if call.encoding == Encoding.OTHER and has_inputs:
            message = (
                f"the {step} takes {call.media_type}, and a provider sends only JSON, forms and "
                "files. If the API takes JSON too, say so with `media_type` in the config."
            )
            raise BrokenPart("unrepresented", message, stated.request.schema.at)


def _names(field: Field) -> Upload:
    taken = {fold(member.name) for member in field.ancestors[0].members}
    step = "create" if file_evidence(field, "create") else "update"
    request = field.subject.lifecycle.operations[step].request
    has_name = request is not None and not request.is_file
    return Upload(
        path=numbered(f"{field.name}_path", taken),
        digest=numbered(f"{field.name}_sha256", taken),
        file_name=numbered(f"{field.name}_filename", taken) if has_name else "",
    )


def _beside(content: Attribute, name: str, description: str) -> Attribute:
    return replace(
        content,
        name=name,
        pulumi_name=camel(name),
        description=description,
        wire_name=None,
        wire_names={},
        sensitive=False,
        replace=False,
        carried_by=(),
        in_every_update=False,
        echo=Tolerance(),
        clear=(),
        former_names=(),
        upload=None,
        upload_for=content.name,
        reasons=tuple(reason for reason in content.reasons if reason.claim != SETTING),
    )
