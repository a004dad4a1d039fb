"""What an API's error messages say."""

import re

from providergen.vocabulary import word_set

NOT_FOUND = (
    *("not found", "does not exist", "doesn't exist", "not exist", "no such", "unknown"),
    *("could not find", "couldn't find", "cannot find", "can't find", "unable to find"),
    *("not be found", "no longer exists", "nonexistent", "invalid id"),
)
BUSY = (
    *("busy", "in progress", "try again", "retry", "locked", "another operation", "not ready"),
    *("being created", "being updated", "being modified", "pending operation", "still running"),
)
TAKEN = (
    *("exists", "taken", "duplicate", "unique", "already in use", "already used"),
    *("different name", "another name", "latest version", "stale", "etag", "do not retry"),
)
SAYS_DUPLICATE = re.compile(r"\b(already|duplicate[ds]?|exists|in use|taken|unique)\b")
SAYS_CHANGE_REFUSED = re.compile(
    r"immutable|read only|create only|\b(cannot|can t|not|never)( \w+){0,3} "
    r"(chang|modif|updat|edit|renam)"
)
# What any refusal says, whichever field it is about.
IN_ANY_ERROR = word_set("code description error input message status type")
DENIALS = word_set("cannot deleted gone invalid missing no not removed unable unknown")
# What follows is a list of values.
SAYS_ALLOWED = re.compile(
    r"\b(one of|either|must be|should be|expected|(allowed|valid|supported|permitted|possible|"
    r"available)( \w+)?( are| is)?|choices?( are)?)( the following| these)?( values)?[\s:=\[({]+",
    re.IGNORECASE,
)
# Some APIs send the request back with their complaint.
ECHO_FIELDS = word_set("body input payload request request_body")
