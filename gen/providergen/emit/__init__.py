"""The model as the text of files. An emitter decides nothing and never touches the disk."""

from pkgutil import resolve_name

from providergen.findings import suggestion, unusable
from providergen.model import Model, dumps

# Named, not imported, so that a run loads only the emitters that it uses.
_EMITTERS = {
    "model": "providergen.emit:_model_json",
    "listing": "providergen.emit.listing:emit",
    "terraform": "providergen.emit:_terraform",
    "pulumi": "providergen.emit.pulumi:emit",
}
TARGETS = tuple(_EMITTERS)


def emit(model: Model, target: str) -> dict[str, str]:
    """One target's files, by their paths relative to the output folder."""
    from providergen.emit import reuse

    if target not in _EMITTERS:
        message = f'there is no target "{target}"; the targets are {", ".join(TARGETS)}.'
        raise unusable("target", message + suggestion(target, TARGETS))
    files: dict[str, str] = resolve_name(_EMITTERS[target])(model)
    reuse.forget()
    return files


def _model_json(model: Model) -> dict[str, str]:
    return {"model.json": dumps(model)}


def _terraform(model: Model) -> dict[str, str]:
    from providergen.emit import reuse, terraform
    from providergen.emit.examples import pages

    module = terraform.emit(model)
    reuse.forget()
    return module | pages.emit(model)
