"""The operations that a resource needs."""

from collections.abc import Iterator

from providergen.document import Place
from providergen.document.labels import label
from providergen.findings import Severity
from providergen.graph import Route
from providergen.infer.fields import Field, descendants
from providergen.infer.patches import shown_pointers
from providergen.lint.inspection import Inspection, grouped, with_members
from providergen.lint.rule import Cause, Cost, Problem, rule
from providergen.naming import words
from providergen.report.quoting import quoted, series
from providergen.spec import Kind, Property, Schema, SpecOperation
from providergen.vocabulary.identifiers import LOCATOR_WORDS
from providergen.vocabulary.verbs import ENDING_VERBS


def _inputs(roots: list[Field]) -> list[Field]:
    return [field for field in with_members(roots) if field.is_settable]


def _lacking(spec: Inspection, step: str, method: str) -> Iterator[tuple[Field, str, Place]]:
    """Each resource without the step, the path where it belongs, and that path's place."""
    if spec.api.is_cloud_control:
        return
    for root in spec.roots:
        lifecycle = root.subject.lifecycle
        found = spec.context.discovery.complete(lifecycle.first)
        if step in lifecycle.operations or step in found.operations:
            continue
        paths = [operation.path for operation in lifecycle.operations.values()]
        path = next(
            (p for p in paths if Route.of(p).template == lifecycle.item_route.template), paths[0]
        )
        if not spec.context.discovery.operation(method, path):
            yield root, path, spec.api.files.entry.root.child("paths", path)


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Resources cannot be read",
    "Providers cannot notice changes or deletions made elsewhere, and cannot import.",
)
def no_read(spec: Inspection) -> Iterator[Problem]:
    """Something can be created, but no GET returns it, alone or in a list. Add a GET on the path
    that its delete or update uses."""
    for root, path, at in _lacking(spec, "read", "GET"):
        create = quoted(root.subject.lifecycle.first)
        message = f"What {create} creates cannot be read: no GET returns it."
        yield Problem(at, path, message, f"Add {quoted('GET ' + path)}.", _inputs([root]))


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "Resources cannot be deleted",
    "`terraform destroy` can only forget the object, which lives on and may still be billed. "
    "A change that needs a replacement leaves the old one behind.",
)
def no_delete(spec: Inspection) -> Iterator[Problem]:
    """Something that users name or update can be created, but there is no DELETE. Records of
    events, settings that always exist, and what an action such as `cancel` ends are not reported.
    """
    ended = {
        Route.of(operation.path).template[:-1]
        for operation in spec.api.operations
        if not {*ENDING_VERBS, "remove"}.isdisjoint(words(operation.path.rpartition("/")[2])[:1])
    }
    for root, path, at in _lacking(spec, "delete", "DELETE"):
        create = root.subject.lifecycle.first
        route = Route.of(path)
        is_named = any(f.create and f.words[-1:] in (("name",), ("title",)) for f in root.members)
        if not is_named and not root.subject.lifecycle.update:
            continue
        if (
            route.is_item
            and route.template not in ended
            and (create.method == "POST" or create.answers_created)
        ):
            message = f"What {quoted(create)} creates cannot be deleted: there is no DELETE."
            fix = f"Add {quoted('DELETE ' + path)}."
            yield Problem(at, path, message, fix, _inputs([root]))


def _may_identify(schema: Schema, endings: frozenset[str], depth: int = 2) -> bool:
    if schema.kind is Kind.ARRAY and schema.element:
        schema = schema.element
    return schema.kind.is_scalar or any(
        not endings.isdisjoint(words(member.name)[-1:])
        or (
            depth
            and not member.schema.kind.is_scalar
            and _may_identify(member.schema, endings, depth - 1)
        )
        for member in schema.properties.values()
    )


@rule(
    Severity.ERROR,
    Cost.DAMAGE,
    "Creates do not return an identifier",
    "The caller cannot find what it has just made, so a provider loses track of the object.",
)
def no_identifier(spec: Inspection) -> Iterator[Problem]:
    """A resource's other operations take an identifier that the caller does not choose, and the
    create's response has neither that field nor a `Location` header."""
    if spec.api.is_cloud_control:
        return
    for root in spec.roots:
        create = root.subject.lifecycle.first
        own = next((f for f in descendants(root) if f.binding and f.binding.is_own), None)
        if not own or not own.binding or own.is_parameter or "reply" in own.sides:
            continue
        if (own.create and own.is_settable) or create.returns_location:
            continue
        if create.request and not root.subject.lifecycle.created:
            continue  # A body that names no fields may well hold the identifier.
        endings = LOCATOR_WORDS.union(words(own.binding.parameter.name)[-1:])
        if create.response and _may_identify(create.response.schema, endings):
            continue
        parameter = quoted(own.binding.parameter.name)
        fix = "Return the new object, or its address in a `Location` header."
        yield Problem(
            create.at.child("responses"),
            str(create),
            f"{quoted(create)} does not return the {parameter} that the other operations take.",
            fix,
            _inputs([root]),
            cause=Cause("Creates do not return the id that the other operations take", fix),
        )


def _open_path(operation: SpecOperation) -> Property | None:
    request = operation.request
    step = request.patch_step if request else None
    path = step.member("path") if step else None
    return path if path and not path.schema.enum and not path.schema.pattern else None


@rule(
    Severity.WARNING,
    Cost.WRONG_RESULT,
    "JSON Patch operations do not say which paths they allow",
    "Providers cannot tell a change that updates in place from one that needs a replacement, "
    "so applies fail or destroy what could have been kept.",
)
def open_json_patch(spec: Inspection) -> Iterator[Problem]:
    """An operation takes a JSON Patch whose `path` has no `enum` or `pattern`.

    ```yaml
    path: {type: string, enum: [/name, /package/code]}   # add the enum
    ```
    """
    patches = {op: path.at for op in spec.api.operations if (path := _open_path(op))}
    for at, operations in grouped(patches, patches.__getitem__).items():
        roots = [root for root in spec.roots if root.subject.lifecycle.update in operations]
        shown = sorted({path for operation in operations for path in _shown_paths(operation)})
        fix = "Add an `enum` of the paths that can change"
        fix += ", in a schema for each operation." if len(operations) > 1 else "."
        fix += f" The examples use {series(shown)}." if shown else ""
        yield Problem(
            at,
            label(at),
            f"{quoted(label(at))} allows any path, in {series(operations)}.",
            fix,
            [field for field in _inputs(roots) if not field.is_parameter],
            {str(operation): operation.at for operation in operations},
        )


def _shown_paths(operation: SpecOperation) -> list[str]:
    return [shown.value for shown in shown_pointers(operation.request)] if operation.request else []
