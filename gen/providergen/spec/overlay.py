"""OpenAPI Overlay 1.0 and 1.1: local corrections that outlive a version of the spec."""

import re
from pathlib import Path
from typing import Any

from providergen.document import Document, Place, read
from providergen.findings import Finding
from providergen.spec.files import BrokenPart, Files
from providergen.spec.leniency import is_true, mapping, text


def apply(path: str | Path, files: Files) -> list[Finding]:
    """Changes the spec in memory. Returns a warning for each action that matches nothing."""
    overlay = read(path)
    actions = mapping(overlay.data).get("actions")
    if not text(mapping(overlay.data).get("overlay")).startswith("1") or type(actions) is not list:
        message = "not an OpenAPI Overlay: it needs `overlay: 1.0.0` and a list of `actions`."
        raise overlay.root.error("overlay", message)
    findings, copied = [], set()
    is_strict = not text(overlay.data["overlay"]).startswith("1.0")
    for index, action in enumerate(map(mapping, actions)):
        at = overlay.root.child("actions", index)
        document = _document(action, at, files)
        if document not in copied:
            document.data = _unshared(document.data)
            copied.add(document)
        if not _act(action, at, document, is_strict):
            message = f'the target "{action["target"]}" matches nothing, so it has no effect.'
            findings.append(at.child("target").warning("overlay-no-match", message))
    return findings


def _document(action: dict[str, Any], at: Place, files: Files) -> Document:
    if "x-file" not in action:
        return files.entry
    try:
        return files.open(text(action["x-file"]), files.entry.root)
    except BrokenPart as broken:
        raise at.child("x-file").error("overlay", broken.message) from broken


def _unshared(value: Any) -> Any:
    """A copy in which changing one use of a YAML anchor leaves the others alone."""
    if isinstance(value, dict):
        return {key: _unshared(inner) for key, inner in value.items()}
    return [_unshared(inner) for inner in value] if isinstance(value, list) else value


def _act(action: dict[str, Any], at: Place, document: Document, is_strict: bool) -> bool:
    remove = is_true(action.get("remove"))
    if not text(action.get("target")) or action.keys().isdisjoint(("remove", "update", "copy")):
        message = "an action needs a `target`, and `update`, `copy` or `remove: true`."
        raise at.error("overlay", message)
    unique = _selected(action, "target", at, document)
    if not remove and action.keys().isdisjoint(("update", "copy")):
        return bool(unique)
    update, source = (None, at) if remove else _update(action, at, document)
    # Last first, so that removing an item leaves the indexes of the others as they were.
    for parts in sorted(unique, key=lambda p: [(str(type(s)), s) for s in p], reverse=True):
        match, place = unique[parts], document.root.child(*parts)
        if not parts and (remove or not isinstance(update, dict)):
            raise at.error("overlay", "the whole spec cannot be removed or replaced.")
        if parts and not _holds(match.parent.obj, parts[-1]):
            raise at.child("target").error("overlay", "the target must select values, not keys.")
        if remove:
            del match.parent.obj[parts[-1]]
            continue
        if not isinstance(match.obj, list):
            _check_kinds(match.obj, update, source, is_strict)
        merged = _merged(match.obj, update, place, source)
        if parts:
            match.parent.obj[parts[-1]] = merged
    return bool(unique)


def _selected(action: dict[str, Any], key: str, at: Place, document: Document) -> dict[Any, Any]:
    """The matches of the action's JSONPath, by their place."""
    import jsonpath

    try:
        return {m.parts: m for m in jsonpath.finditer(text(action[key]), document.data)}
    except (jsonpath.JSONPathError, re.error) as error:
        message = f"the {key} is not a valid JSONPath: {error.args[0]}."
        raise at.child(key).error("overlay", message) from error


def _update(action: dict[str, Any], at: Place, document: Document) -> tuple[Any, Place]:
    """The value to merge into each target, and where the overlay gives it."""
    if "copy" not in action:
        return action["update"], at.child("update")
    if "update" in action:
        raise at.error("overlay", "an action has `update` or `copy`. Make it two actions.")
    matches = list(_selected(action, "copy", at, document).values())
    if len(matches) != 1:
        message = f"`copy` must select one value, and this selects {len(matches)}."
        raise at.child("copy").error("overlay", message)
    return _unshared(matches[0].obj), at.child("copy")


def _holds(container: Any, key: str | int) -> bool:
    return key in container if isinstance(container, dict) else isinstance(key, int)


def _check_kinds(target: Any, update: Any, source: Place, is_strict: bool) -> None:
    """Overlay 1.0 leaves unlike kinds open, so there only the loss of an object is refused."""
    if isinstance(target, dict) and isinstance(update, dict):
        for key in (key for key in update if key in target):
            _check_kinds(target[key], update[key], source.child(key), is_strict)
    elif _kind(target) != _kind(update) and (is_strict or isinstance(target, dict)):
        message = f"{_kind(update)} cannot be merged into {_kind(target)}. To replace the value, "
        raise source.error("overlay", f"{message}remove it in an action before this one.")


def _kind(value: Any) -> str:
    if isinstance(value, dict):
        return "an object"
    return "a list" if isinstance(value, list) else "a plain value"


def _merged(target: Any, update: Any, place: Place, source: Place) -> Any:
    if isinstance(target, dict) and isinstance(update, dict):
        for key, value in update.items():
            target[key] = _merged(target.get(key), value, place.child(key), source.child(key))
        return target
    if isinstance(target, list):
        items = update if isinstance(update, list) else [update]
        for item in items:
            place.document.amended[place.child(len(target)).pointer] = source
            target.append(_unshared(item))
        return target
    place.document.amended[place.pointer] = source
    return _unshared(update)
