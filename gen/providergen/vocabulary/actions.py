"""What an action does to an object, and what the object's fields then say."""

import re
from typing import NamedTuple

from providergen.vocabulary import word_set


class SwitchWords(NamedTuple):
    """Two opposite verbs, each with the words for an object to which it has been done."""

    on: str
    off: str
    on_states: frozenset[str]
    off_states: frozenset[str]


def _switch(on: str, off: str, on_states: str, off_states: str) -> SwitchWords:
    return SwitchWords(on, off, word_set(on_states), word_set(off_states))


_WORKING, _IDLE = "activated active enable enabled on", "deactivated disabled inactive off"
SWITCHES = (
    _switch("activate", "deactivate", _WORKING, _IDLE),
    _switch("activate", "inactivate", _WORKING, _IDLE),
    _switch("reactivate", "deactivate", _WORKING, _IDLE),
    _switch("enable", "disable", _WORKING, _IDLE),
    _switch("on", "off", _WORKING, _IDLE),
    _switch("resume", "pause", f"{_WORKING} running", "paused"),
    _switch("unpause", "pause", f"{_WORKING} running", "paused"),
    _switch("resume", "suspend", f"{_WORKING} running", "suspended"),
    _switch("unsuspend", "suspend", _WORKING, "suspended"),
    _switch("start", "stop", "running started", "stopped"),
    _switch("publish", "unpublish", "published", "draft unpublished"),
    _switch("unarchive", "archive", "active", "archived"),
    _switch("unblock", "block", "active unblocked", "blocked"),
    _switch("unlock", "lock", "unlocked", "locked"),
    _switch("unmute", "mute", "unmuted", "muted"),
    _switch("unpin", "pin", "unpinned", "pinned"),
    _switch("unprotect", "protect", "unprotected", "protected"),
)
# These stand in a path or a name without saying what it is about.
PATH_FILLER = word_set("action actions lifecycle to turn")
SWITCH_FILLER = word_set("has is state status")

GAINING_WORDS = word_set(
    "add added addition append assign associate attach grant insert link subscribe"
)
LOSING_WORDS = word_set(
    "delete deleted deletion detach disassociate dissociate drop removal remove removed revoke",
    "unassign unlink unsubscribe",
)
# The values by which an element of a request says what is to become of it, the best first.
UPSERTING_MARKS = ("upsert", "replace", "set", "put")
WRITING_MARKS = (*UPSERTING_MARKS, "add", "create", "update", "modify")
DELETING_MARKS = ("delete", "remove")
DELETING_SWITCHES = word_set("delete destroy remove")
MARKER_FIELD = re.compile(r"(action|change|op|operation)(kind|type)?")
NAMED_MARK = re.compile(r"[`'\"](\w+)[`'\"]|\b([A-Z]{3,})\b")

# A switch that a delete may need off. No word for protection belongs here.
WORKING_SWITCHES = word_set("activated active enable enabled")
IDLING_VERBS = word_set("deactivate disable")
IDLE_SWITCHES = word_set("deactivated disabled inactive")
# A bare "disabled" may be about the account, or about deleting itself.
STILL_WORKING = (
    *("disable", "deactivate"),
    *(f"{word} {state}" for word in ("be", "not", "only") for state in sorted(IDLE_SWITCHES)),
    *(
        f"{word} {state}"
        for word in ("an", "currently", "delete", "is", "still", "while")
        for state in ("active", "enabled")
    ),
)
PROTECTED = ("protect", "protected", "protection", "lock", "locked", "hold", "permission")
# What a delete's description says that the object must be, with the verb that makes it so.
VERB_OF_STATE = {
    **dict.fromkeys(("deactivated", "inactive"), "deactivate"),
    "disabled": "disable",
    "stopped": "stop",
    "archived": "archive",
    "paused": "pause",
    "suspended": "suspend",
}
SAYS_FIRST = re.compile(r"\b(before|first|must|needs?|only|prior|requires?|unless)\b", re.I)
SAYS_NOT_FIRST = word_set("automatically instead will")
# How a refusal asks for an action, by its verb or by the state that it leads to.
ASKING_PHRASES = ("{verb} it", "{verb} the", "be {state}", "not {state}", "only {state}")

# An action with one of these verbs leaves nothing of the object.
DESTROYING_VERBS = word_set("decommission delete deprovision destroy purge teardown terminate")
SAYS_FOR_GOOD = re.compile(
    r"\b(deletes?|destroys?|erases?|permanent(ly)?|irreversibl[ey]|for good|cannot be undone)\b",
    re.IGNORECASE,
)
SAYS_KEPT = re.compile(
    r"\b(not?|never|without|nothing|n't)( \w+){0,3} (delet|destroy|eras|perman)|\btemporar",
    re.IGNORECASE,
)
REVIVING_VERBS = word_set(
    "activate reactivate recover reopen restart restore resume start unarchive undelete untrash"
)
STATES_AFTER = {
    "archive": word_set("archived"),
    "cancel": word_set("canceled cancelled"),
    "close": word_set("closed"),
    "deactivate": word_set("deactivated inactive"),
    "decommission": word_set("decommissioned"),
    "deprovision": word_set("deprovisioned"),
    "purge": word_set("purged"),
    "retire": word_set("retired"),
    "revoke": word_set("revoked"),
    "terminate": word_set("terminated"),
    "trash": word_set("trashed"),
}
DELETED_FIELD = re.compile(r"(is_|has_been_)?(soft_)?(deleted|destroyed)(_(at|on|date|time))?")

IN_USE = (
    *("in use", "still attached", "still used", "still referenced", "being used", "used by"),
    *("referenced by", "being deleted", "dependency", "dependencies", "dependent", "dependents"),
    *("attached to", "associated with", "depends on", "depend on", "still has"),
)
VERSION_WORDS = word_set("etag generation rev revision serial version")
SAYS_NEW_ID = re.compile(
    r"\b(has|have|gets?|receives?|with|under|given|assigned|returns?|generates?) an? "
    r"(new|different|fresh) (\w+ )?(id|uuid|identifier)\b"
    r"|\b(id|uuid|identifier) (will |may )?changes?\b",
    re.IGNORECASE,
)
SAYS_NOT_RETURNED = re.compile(
    r"\b(never|not) (be )?(returned|sent|included|shown) (by the (server|api)|in (any |the )?respo)"
    r"(?![^.]*\b(if|unless|when|for)\b)",
    re.IGNORECASE,
)
READING_VERBS = word_set("describe fetch get info read retrieve show")
