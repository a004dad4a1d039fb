"""The statements that a spec lacks, as an OpenAPI Overlay that changes no flag."""

import json
import tempfile
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from providergen.document import Place, pointer_steps
from providergen.document.labels import label
from providergen.infer.fields import Field
from providergen.lint.finding import LintFinding
from providergen.lint.inspection import grouped
from providergen.lint.rule import Correction
from providergen.lint.run import Lint
from providergen.lint.statements import Statement
from providergen.model import Attribute, Certainty, Model, walk
from providergen.pipeline import Build
from providergen.report.quoting import quoted

AttributeAddress = tuple[str, str]
"""A resource, and the path of one of its attributes."""
Fixes = dict[LintFinding, list[Statement]]
# These change an attribute wherever its schema is used, even in a data source.
_FAR_REACHING = ("format", "writeOnly")
_HEADER = """\
# What the spec leaves unsaid, as providergen infers it. Applying this changes no flag.
# Check every action whose description starts with GUESS, and delete any that is wrong.
"""


@dataclass(frozen=True)
class FixOverlay:
    text: str
    written: list[Statement]
    fixed: list[LintFinding]
    """The findings that it cures wholly."""
    after: Build
    corrections: int = 0


def fix_overlay(result: Lint, rebuild: Callable[[Path], Build]) -> FixOverlay:
    """`rebuild` builds the same inputs with one more overlay."""
    wanted = {f: list(p.statements) for f, p in result.problems.items() if p.statements}
    left_out = {s: s.obstacle for listed in wanted.values() for s in listed if s.obstacle}
    before = _flags(result.build.model)

    def applied(text: str) -> Build:
        with tempfile.TemporaryDirectory() as folder:
            trial = Path(folder, "fixes.yaml")
            trial.write_text(text, encoding="utf-8")
            return rebuild(trial)

    def harmless(listed: list[LintFinding]) -> list[LintFinding]:
        """Of findings that have corrections, those whose corrections change no flag."""
        if not listed or _flags(applied(_text(result, [], {}, listed)).model) == before:
            return listed
        half = len(listed) // 2
        return harmless(listed[:half]) + harmless(listed[half:]) if half else []

    corrected = harmless([f for f, problem in result.problems.items() if problem.corrections])
    # One mark is evidence about its siblings too, so the only sure test is to infer again.
    while True:
        left_out |= _rest_of_lists(wanted, left_out)
        written = [s for listed in wanted.values() for s in listed if s not in left_out]
        text = _text(result, written, left_out, corrected)
        after = applied(text) if written or corrected else result.build
        changed = sorted({address for address, _ in before.items() ^ _flags(after.model).items()})
        if not changed:
            fixed = [f for f, listed in wanted.items() if left_out.keys().isdisjoint(listed)]
            return FixOverlay(
                text, written, [*dict.fromkeys(fixed + corrected)], after, len(corrected)
            )
        corrected = corrected if written else []
        left_out |= _blamed(result, written, changed)


def _attributes(model: Model) -> dict[AttributeAddress, Attribute]:
    named = [(resource.name, resource) for resource in model.resources]
    named += [(f"data.{source.name}", source) for source in model.data_sources]
    return {(name, path): a for name, holder in named for path, a in walk(holder.attributes)}


def _flags(model: Model) -> dict[AttributeAddress, object]:
    return {at: (a.type, a.flag, a.replace, a.sensitive) for at, a in _attributes(model).items()}


def _rest_of_lists(wanted: Fixes, left_out: dict[Statement, str]) -> dict[Statement, str]:
    """Half a `required` list would state that the other half is optional."""
    reason = "the rest of its list cannot be stated"
    lists = ([s for s in listed if s.keyword == "required"] for listed in wanted.values())
    broken = (listed for listed in lists if not left_out.keys().isdisjoint(listed))
    return {s: reason for listed in broken for s in listed if s not in left_out}


def _blamed(
    result: Lint, written: list[Statement], changed: list[AttributeAddress]
) -> dict[Statement, str]:
    """For each changed flag, the statements in the nearest object around it that has any."""
    fields = {(field.subject.name, field.path): field for field in result.spec.fields}
    within: dict[Field | None, list[Statement]] = {}
    for statement in written:
        for use in result.spec.sent_as(statement.member.at):
            within.setdefault(use.parent, []).append(statement)
    blamed: dict[Statement, str] = {}
    attributes = _attributes(result.build.model)
    for address in changed:
        name = attributes[address].wire_name if address in attributes else None
        formats = [s for s in written if s.keyword in _FAR_REACHING and s.member.name == name]
        if address in fields:
            own = {side.at for side in fields[address].sides.values()}
            formats = [statement for statement in formats if statement.member.at in own]
        if formats:
            blamed |= dict.fromkeys(formats, f"it would change {quoted('.'.join(address))}")
            continue
        around = [fields[address], *fields[address].ancestors] if address in fields else []
        for statement in next((within[field] for field in around if field in within), ()):
            blamed.setdefault(statement, f"it would change {quoted('.'.join(address))}")
    return blamed or dict.fromkeys(written, f"it would change {quoted('.'.join(changed[0]))}")


def _text(
    result: Lint,
    written: list[Statement],
    left_out: dict[Statement, str],
    corrected: list[LintFinding],
) -> str:
    # Last, since one may move a schema that a statement is about.
    corrections = {f.pointer + f.message: result.problems[f] for f in corrected}.values()
    by_site = grouped(written, lambda statement: statement.on)
    order = sorted(by_site, key=lambda site: (site.at.document.relative_name, site.at.pointer))
    wraps = result.spec.ignores_ref_siblings
    overlay = {
        "overlay": "1.0.0",
        "info": {"title": f"Fixes for {result.spec.api.title or 'the API'}", "version": "1.0.0"},
        "actions": [action for site in order for action in _actions(by_site[site], wraps)]
        + [_correcting(correction, p.proof) for p in corrections for correction in p.corrections],
    }
    omitted = sorted(
        {f"# - {s.keyword} {quoted(label(s.member.at))}: {why}.\n" for s, why in left_out.items()}
    )
    omitted += sorted(
        f"# - {finding.rule} {quoted(finding.subject)}: it would change a flag.\n"
        for finding, problem in result.problems.items()
        if problem.corrections and finding not in corrected
    )
    footer = "".join(
        ["\n# Left out, as they may be wrong for another use of the schema:\n", *omitted]
    )
    return (
        _HEADER + yaml.safe_dump(overlay, sort_keys=False, width=1000) + (footer if omitted else "")
    )


def _actions(statements: list[Statement], wraps: bool) -> Iterator[dict[str, Any]]:
    site = statements[0].on
    name, ref = site.at.document.relative_name, site.data.get("$ref")
    file = {"x-file": name} if name else {}
    if wraps and isinstance(ref, str):
        description = "A keyword beside $ref has no effect, so the $ref moves into allOf."
        target = _target(site.at.child("$ref"))
        yield {"target": target, **file, "description": description, "remove": True}
        yield {"target": _target(site.at)} | file | {"update": {"allOf": [{"$ref": ref}]}}
    for statement in {(s.keyword, repr(s.value)): s for s in statements}.values():
        is_guess = statement.certainty is Certainty.GUESSED
        yield {"target": _target(site.at)} | file | {
            "description": ("GUESS. " if is_guess else "") + statement.reason,
            "x-certainty": statement.certainty.value,
            "update": {statement.keyword: statement.value},
        }


def _correcting(correction: Correction, proof: Sequence[str]) -> dict[str, Any]:
    target, name = _target(correction.at), correction.at.document.relative_name
    if correction.without is not None:
        target += f"[?@ == {json.dumps(correction.without)}]"
    seen = "".join(f" Seen on the server, in {call}." for call in proof[:1])
    action = {"target": target} | ({"x-file": name} if name else {})
    # A copy, since YAML would write a schema that two actions share as an alias.
    change = {"update": deepcopy(correction.update)} if correction.update else {"remove": True}
    return action | {"description": correction.reason + seen} | change


def _target(at: Place) -> str:
    """A JSONPath that names this one value, whatever characters its keys have."""
    value, path = at.document.data, "$"
    for step in pointer_steps(at.pointer):
        if isinstance(value, list):
            value, path = value[int(step)], f"{path}[{step}]"
        elif step.isascii() and step.isidentifier():
            value, path = value[step], f"{path}.{step}"
        else:
            value, path = value[step], f"{path}[{json.dumps(step)}]"
    return path
