"""What any update but a JSON Patch makes of an object."""

from copy import deepcopy

from providergen.document import dig
from providergen.spec import Encoding, Mark
from providergen.spec.wire import declared
from providergen.verify.stand_in import records
from providergen.verify.stand_in.collection import Collection
from providergen.verify.stand_in.parts import change_parts
from providergen.verify.stand_in.places import JsonObject, put
from providergen.verify.stand_in.requests import Request


def updated(before: JsonObject, request: Request, collection: Collection) -> JsonObject:
    settings, payload, body = request.use.settings, request.payload, deepcopy(before)
    change_parts(body, request.match, settings, collection.subject)
    if request.use.step != "update":
        for name, key in settings.takes.items():
            if not key or key in request.object:
                sent = request.object[key] if key else request.object
                put(body, collection.subject.fields[name].key, sent)
        return body
    erased = _erased(request, collection)
    kept = {key: value for key, value in body.items() if key not in erased}
    schema = payload.schema if payload and settings.encoding != Encoding.MERGE_PATCH else None
    taken = collection.taken(request.object, "update")
    for part in (*settings.adds, *settings.removes):
        taken.pop(part.key.partition(".")[0], None)
    return dict(records.merged(kept, taken, schema))


def _erased(request: Request, collection: Collection) -> set[str]:
    """The members that do not outlast an update which leaves them out."""
    settings, call, names = request.use.settings, request.match.call, collection.renamed("update")
    mask = settings.field_mask
    if mask:
        given = dig(call.sent, [mask.name]) or ",".join(call.query.get(mask.name, ()))
        return {names.get(key, key) for key in str(given).split(",")}
    subject = collection.subject
    members = declared(request.payload.schema) if request.payload else {}
    inputs = {names.get(k, k) for k, member in members.items() if not member.marked(Mark.READ_ONLY)}
    if settings.send_back or (settings.whole_body and settings.method == "PUT"):
        return inputs
    omitted = (a.name for a in subject.resource.attributes if a.clear[:1] == ("omit",))
    return {subject.fields[name].key[0] for name in omitted if settings.whole_body}
