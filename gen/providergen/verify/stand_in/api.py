"""Routes each call to the resource that it is about. It knows nothing of the generated flags."""

from dataclasses import replace
from urllib.parse import quote

from providergen.observations.verdicts import Step
from providergen.sandbox.answers import is_call_of
from providergen.sandbox.caller import Exchange
from providergen.spec import Encoding
from providergen.traffic.conformance import Conformance, Fault
from providergen.traffic.har import RecordedCall
from providergen.traffic.routing import Match, Router
from providergen.values.samples.nesting import Values
from providergen.verify.stand_in import observed
from providergen.verify.stand_in.collection import Collection, StoredObject
from providergen.verify.stand_in.parents import Parents
from providergen.verify.stand_in.parts import is_marked
from providergen.verify.stand_in.patching import patched
from providergen.verify.stand_in.replies import JOBS_PATH, Replies, StandInReply
from providergen.verify.stand_in.requests import Request
from providergen.verify.stand_in.updating import updated
from providergen.verify.trials import StepProblem, Trial
from providergen.verify.verified_resource import OperationUse, VerifiedResource


class StandIn:
    may_respell = False
    is_real = False

    def __init__(self, subjects: list[VerifiedResource], conformance: Conformance) -> None:
        self._collections = {subject.name: Collection(subject) for subject in subjects}
        inside = [
            s for s in subjects if s.lifecycle.shared_list or s.lifecycle.is_written_by_parent
        ]
        self._parents = {subject.name: Parents(subject) for subject in inside}
        self._refusals: dict[str, list[StepProblem]] = {}
        self._conformance = conformance
        self._uses = [(c, use) for c in self._collections.values() for use in c.subject.uses]
        self._router = Router({use.operation for _, use in self._uses})

    def before(self, step: Step, trial: Trial) -> list[StepProblem]:
        """Nothing outlives a stand-in, so it keeps no journal."""
        return []

    def stored(self, name: str, state: Values) -> None:
        """Nor does it need to be told an id."""

    def faults(self, step: Step, trial: Trial) -> list[StepProblem]:
        parents = self._parents.get(trial.name)
        exists = parents.hold_any if parents else self._collections[trial.name].records
        is_left = step is Step.DESTROY and exists
        return [StepProblem(None, "the API still holds the object.")] if is_left else []

    def refusals(self) -> dict[str, list[StepProblem]]:
        found, self._refusals = self._refusals, {}
        return found

    def answer(self, call: RecordedCall) -> StandInReply:
        match = self._match(call)
        uses = [(c, use) for c, use in self._uses if match and _is_served_by(match, use)]
        is_job = call.path.startswith(JOBS_PATH) or any(use.step == "job" for _, use in uses)
        # A job has its resource's name for an id.
        if is_job:
            for name in call.path.split("/")[::-1]:
                if name in self._collections:
                    return Replies(self._collections[name]).job()
        if not match and self._is_sign_of_life(call):
            return StandInReply(200, {})
        if not match:
            return StandInReply(404, {"message": "no resource under test has this operation"})
        for collection, use in uses:
            found = [] if use.step == "create" else collection.find(match, use)
            if found:
                return self._serve(collection, use, match, found)
        for collection, _ in uses:
            if collection.subject.name in self._parents:
                return self._parents[collection.subject.name].answer(match)
        for collection, use in uses:
            if use.step == "create" or use.settings.returns_list:
                return self._serve(collection, use, match, [])
        for collection, use in uses:
            for name, actual in collection.misaddressed(match, use).items():
                message = f'{match.operation} finds nothing: the API knows it as "{actual}".'
                self._note(collection, StepProblem(collection.subject.attribute_for(name), message))
        return Replies(uses[0][0]).gone(call.method)

    def _is_sign_of_life(self, call: RecordedCall) -> bool:
        """Whether it is a parent's read or a ping, with which the provider confirms a 404."""
        resources = [collection.subject.resource for collection in self._collections.values()]
        calls = [known for r in resources for known in (r.parent_read, *r.pings)]
        return any(is_call_of(known, Exchange(call.method, call.path, 0, None)) for known in calls)

    def _match(self, call: RecordedCall) -> Match | None:
        """The provider may put a base path first, and a parameter may span segments."""
        for collection in self._collections.values():
            for text in collection.subject.spanning_samples:
                call = replace(call, path=call.path.replace(quote(text), quote(text, safe="")))
        skips = range(call.path.count("/"))
        return next(filter(None, (self._router.match(call, skip) for skip in skips)), None)

    def _serve(
        self, collection: Collection, use: OperationUse, match: Match, found: list[StoredObject]
    ) -> StandInReply:
        request, replies = Request(match, use, collection), Replies(collection)
        faults = request.faults(self._conformance)
        if faults:
            return self._refuse(collection, use, faults)
        if use.step == "create":
            record = collection.create(match, use, request.object)
            return replies.created(use, record, match.call.origin)
        if use.settings.returns_list:
            return replies.listed(use, found)
        record = found[0]
        if use.step == "read":
            return replies.read(use, record)
        if match.call.headers.get("if-match", "*") not in ("*", record.tag):
            return StandInReply(412, {"message": "If-Match is not the object's current ETag"})
        if use.step == "delete":
            collection.records.remove(record)
            return replies.deleted(use)
        faults = self._update(collection, request, record)
        if faults:
            return self._refuse(collection, use, faults)
        return replies.updated(use, record)

    def _update(
        self, collection: Collection, request: Request, record: StoredObject
    ) -> list[Fault]:
        root, faults = collection.subject.root, list[Fault]()
        if request.use.settings.encoding == Encoding.JSON_PATCH:
            body, faults = patched(record.body, request.match, collection, self._conformance)
        else:
            body = updated(record.body, request, collection)
        faults = faults or list(observed.update_faults(root, body, record.body))
        if faults:
            return faults
        observed.after_update(root, body, record.body)
        collection.store(record, body)
        return []

    def _refuse(
        self, collection: Collection, use: OperationUse, faults: list[Fault]
    ) -> StandInReply:
        subject = collection.subject
        problems = [
            StepProblem(
                (
                    subject.attribute_for(fault.parameter) or fault.parameter
                    if fault.parameter
                    else subject.attribute_at(fault.steps)
                ),
                f"{use.operation} is refused: {_cause(fault)}.",
            )
            for fault in faults
        ]
        self._note(collection, *problems)
        return StandInReply(400, {"message": " ".join(problem.message for problem in problems)})

    def _note(self, collection: Collection, *problems: StepProblem) -> None:
        self._refusals.setdefault(collection.subject.name, []).extend(problems)


def _cause(fault: Fault) -> str:
    is_sent = fault.keyword == "readOnly"
    return "it is sent, but only the server sets it" if is_sent else fault.detail[:300].rstrip(".")


def _is_served_by(match: Match, use: OperationUse) -> bool:
    """With no body, a call may be that of any variant of its path, such as `/plugins/{id}#Cors`."""
    mine, called = use.operation, match.operation
    if use.step == "updates" and not is_marked(match.call.sent, use.settings.fields):
        return False  # It is another kind of action at the same path.
    is_same_url = str(mine).partition("#")[0] == str(called).partition("#")[0]
    return mine is called or (is_same_url and not mine.request)
