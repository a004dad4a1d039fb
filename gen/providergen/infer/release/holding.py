"""Finds the decisions that differ from the last release's, so that only those are kept.

What agrees with the release keeps today's reasons, so naming a release changes no file by itself.
"""

from collections.abc import Iterator

from providergen.infer.context import ApiContext
from providergen.infer.evidence import Claim, Question
from providergen.infer.fields import Field, descendants
from providergen.infer.resources import decided_fields
from providergen.infer.selection import SelectedResource
from providergen.model import Flag


def hold_decisions(choice: SelectedResource, context: ApiContext) -> None:
    """Holding one decision can move another, so this repeats until no new one differs."""
    release, owner = context.release, (choice.name, choice.lifecycle)
    if release is None or owner not in release.entries:
        return
    quiet = context.quiet()
    root, tried = decided_fields(choice, quiet), set[tuple[str, str]]()
    while new := _outermost(set(_differences(root)) - tried):
        tried |= new
        release.disputed |= {
            (*owner, path, q) for path, about in new for q in Question if q.about == about
        }
        root = decided_fields(choice, quiet)
    kept = set()
    for field in descendants(root):
        for question, answer in field.answers.items():
            key = (*owner, field.path, question)
            # Not all can stay: an object that gains a required member is not Optional+Computed.
            if answer.evidence[0].at != release.at:
                release.disputed.discard(key)
            elif key in release.disputed:
                kept.add((field.path, question.about))
    release.held_back += len(kept)


def _outermost(decisions: set[tuple[str, str]]) -> set[tuple[str, str]]:
    """An object comes before its members, which may follow it with no need to be kept."""
    depth = min((path.count(".") for path, _ in decisions), default=0)
    return {(path, about) for path, about in decisions if path.count(".") == depth}


def _differences(root: Field) -> Iterator[tuple[str, str]]:
    for field in descendants(root):
        was = field.released
        if not was:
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
