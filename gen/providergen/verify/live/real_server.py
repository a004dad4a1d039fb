"""Keeps the journal, and asks the server itself what each apply has done."""

import time
from collections.abc import Iterator

from providergen.document import dig
from providergen.observations.verdicts import Step
from providergen.sandbox.answers import Stop
from providergen.sandbox.caller import Reply
from providergen.sandbox.cleanup import status_of
from providergen.sandbox.journal import JournalEntry
from providergen.sandbox.ownership import (
    belongs_to_another,
    identity_in,
    is_identified,
    is_same_object,
    stamps_of,
)
from providergen.sandbox.session import Session
from providergen.values.comparison import (
    includes,
)
from providergen.values.samples.nesting import Values
from providergen.verify.live.marks import marks_in
from providergen.verify.live.rehearsal import Script
from providergen.verify.trials import StepProblem, Trial

# Reads may trail a write.
_PAUSES = (0.5, 1.0, 2.0)


class RealServer:
    may_respell = True
    is_real = True

    def __init__(self, session: Session, scripts: dict[str, Script]) -> None:
        self._session, self._scripts = session, scripts
        self._entries: dict[str, JournalEntry] = {}
        self._strays: set[str] = set()

    def before(self, step: Step, trial: Trial) -> list[StepProblem]:
        if trial.name in self._entries:
            return []
        script, session = self._scripts[trial.name], self._session
        sent, described = script.values[Step.CREATE], script.sandbox.probed.described
        try:
            script.sandbox.newness.check_before(sent)
        except Stop as stop:
            return [StepProblem(None, f"{stop}.")]
        self._entries[trial.name] = session.journal.add(described, sent, session.inventor.prefix)
        return []

    def stored(self, name: str, state: Values) -> None:
        """The provider's id is believed only if it does not lead to another object."""
        entry, script = self._entries[name], self._scripts[name]
        described, sent = script.sandbox.probed.described, script.values[Step.CREATE]
        is_known = is_identified(described, state)
        # An update may give the object another id.
        if entry.is_confirmed and (not is_known or is_same_object(described, state, entry.values)):
            return
        if is_known and script.sandbox.newness.was_there(sent, state):
            self._strays.add(name)
        elif is_known and described.operations["read"]:
            read = self._session.caller.read(described, identity_in(described, state))
            if belongs_to_another(entry, described, read.state):
                self._strays.add(name)
            else:
                entry.stamps = stamps_of(read.wire, sent)
        is_ours = is_known and name not in self._strays
        self._session.journal.confirm(entry, described, state if is_ours else {})

    def faults(self, step: Step, trial: Trial) -> list[StepProblem]:
        script, entry = self._scripts[trial.name], self._entries[trial.name]
        described, found = script.sandbox.probed.described, list[StepProblem]()
        if trial.name in self._strays:
            return [StepProblem(None, "the id in its state is another object's. See id_from.")]
        address = identity_in(described, entry.values)
        if described.operations["read"]:
            for pause in (0, *_PAUSES):
                time.sleep(pause)
                read = self._session.caller.read(described, address)
                found = (
                    _left(read) if step is Step.DESTROY else self._unlike(read, script, step, trial)
                )
                if not found:
                    break
        if step is Step.DESTROY and not found:
            self._session.journal.close(entry)
        return found

    def refusals(self) -> dict[str, list[StepProblem]]:
        """The provider's own errors quote them."""
        return {}

    def _unlike(self, read: Reply, script: Script, step: Step, trial: Trial) -> list[StepProblem]:
        if read.is_gone:
            return [StepProblem(None, "the apply succeeded, and a read does not find the object.")]
        if read.state is None:
            return [
                StepProblem(None, f"a read after the apply got {status_of(read) or 'no answer'}.")
            ]
        applied = [script.values[s] for s in script.values if s is step or s in trial.passed]
        return list(self._differences(read, script.watched, applied))

    def _differences(
        self, read: Reply, watched: dict[str, bool], applied: list[Values]
    ) -> Iterator[StepProblem]:
        prefix = self._session.inventor.prefix
        for path, is_in_place in watched.items():
            *earlier, wanted = (dig(values, path.split(".")) for values in applied)
            shown = dig(read.state, path.split(".")) if is_in_place else read.wire
            shown_marks, marks = marks_in(shown, prefix), marks_in(wanted, prefix)
            is_old = bool((marks_in(earlier, prefix) - marks) & shown_marks) or (
                shown is not None and shown != wanted and shown in earlier
            )
            is_there = marks <= shown_marks if marks else includes(shown, wanted)
            if is_old:
                what = "the value that was removed" if wanted is None else "its old value"
                yield StepProblem(path, f"the apply succeeded, and the API still has {what}.")
            elif wanted is not None and not is_there:
                yield StepProblem(path, "the apply succeeded, and the API does not have the value.")


def _left(read: Reply) -> list[StepProblem]:
    """How the API says "gone" is for the next step to judge."""
    status = read.exchanges[0].status if read.exchanges else 0
    if read.is_gone or (400 <= status <= 500 and status not in (401, 429)):
        return []
    if read.state is None:
        return [StepProblem(None, f"a read after the destroy got {status or 'no answer'}.")]
    return [StepProblem(None, "the destroy succeeded, and the API still has the object.")]
