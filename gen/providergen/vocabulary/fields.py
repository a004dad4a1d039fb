"""What a field's name suggests about its value."""

import re

from providergen.naming import ID_WORDS
from providergen.vocabulary import word_set

FREE_TEXT_FIELDS = word_set("body comment comments description note notes summary")
CAPTION_FIELDS = word_set("display_name friendly_name full_name label name nickname title")
_EVENTS = "created|creation|create|updated|update|modified|modification|deleted|deletion|changed"
BOOKKEEPING_FIELD = re.compile(
    rf"(last_|date_|time_)?({_EVENTS})(_(at|on|by|time|date|timestamp)(_\w+)?)"
    r"|(last_|date_|time_)?(created|updated|modified)|creator(_\w+)?|change_?log"
    r"|etag|provisioning_(state|status)"
)
CHANGED_BY_ANY_WRITE = word_set("etag modified revision updated")
SELF_LINK_FIELDS = word_set("href links self self_link self_url")
_ADDRESSES = "href link uri url"
LINK_WORDS = word_set(_ADDRESSES, "location self")
URL_WORDS = word_set(_ADDRESSES, "callback endpoint iri website")
COLOUR_WORDS = word_set("color colour")
OUTCOME_FIELD = re.compile(r"(\w+_)?(status|errors?)|state|\w+s_count")
POSTAL_FIELD = re.compile(r"(\w+_)?(city|country|locality|postal|postcode|street|zip)(_\w+)?")
COUNTER_WORDS = word_set(
    "active consumed count counter current denied hits occupied pending running usage use used"
)
LIMIT_WORDS = word_set("limit max maximum min minimum retry")
DURATION_WORDS = word_set("duration interval period timeout ttl")
# Servers keep a list of these as a set, and show it in any order.
UNORDERED_WORDS = word_set(
    "capabilities events groups labels members permissions privileges roles scopes tags teams",
    "topics users",
)
TIME_WORDS = word_set("date epoch milliseconds seconds time timestamp")
LABEL_FIELDS = word_set("annotations labels metadata tags")
FIELD_FILLER = word_set("enable enabled has is name new slug", *ID_WORDS)
# Without one of these, the object might apply to everything in the account.
SCOPING_WORDS = word_set(
    "condition conditions filter filters match namespace path paths pattern prefix scope selector",
    "target targets",
)
# A switch that could stop the delete, or take a title from one of the user's objects.
RISKY_SWITCHES = word_set(
    "built builtin force hold immutable lock locked permanent primary protect protected protection",
    "retain system",
)
# A number that could push the user's objects down.
RANK_WORDS = word_set("order position priority rank")
# The format that a name ending in this word suggests, or that is also spelt so.
FORMAT_OF_WORD = {
    **dict.fromkeys(("url", "href", "iri", "uri-reference", "website"), "uri"),
    **dict.fromkeys(("emails", "idn-email"), "email"),
    **{"guid": "uuid", "ip": "ipv4", "host": "hostname", "at": "date-time"},
}
EMAIL_WORDS = word_set("email mail")
HOST_WORDS = word_set("domain host hostname")
ENCODING_WORDS = word_set("contenttype encoding format")
