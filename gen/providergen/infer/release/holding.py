"""Finds the decisions that differ from the last release's, so that only those are held.

What agrees with the release keeps today's reasons, so naming a release changes no file by itself.
"""

from collections.abc import Iterator
from dataclasses import replace

from providergen.infer.coherence import descendants
from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field, Survey
from providergen.infer.resources import decided_fields
from providergen.infer.selection import Choice
from providergen.model import Flag


def hold_decisions(choice: Choice, survey: Survey) -> None:
    """Holding one decision can move another, so this repeats until no new one differs."""
    release, owner = survey.release, (choice.name, choice.lifecycle)
    if release is None or owner not in release.entries:
        return
    quiet = replace(survey, findings=[], unmatched=[])
    unheld = left = set(_differences(decided_fields(choice, quiet)))
    while new := {(*owner, *decision) for decision in left} - release.disputed:
        release.disputed |= new
        left = set(_differences(decided_fields(choice, quiet)))
    release.held_back += len(unheld - left)


def _differences(root: Field) -> Iterator[tuple[str, str]]:
    for field in descendants(root):
        if not (was := field.released):
            if field.flag is Flag.REQUIRED and field.parent and field.parent.released_members:
                yield field.path, "flag"
            continue
        if field.flag is not was.flag:
            yield field.path, "flag"
        replaces = field.says(Question.CHANGE, Claim.REPLACES)
        if field.is_settable and was.flag.is_settable and replaces != was.replace:
            yield field.path, "replace"
        if field.says(Question.SECRECY, Claim.SECRET) != was.sensitive:
            yield field.path, "sensitive"
