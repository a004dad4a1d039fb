"""Fields and parameters that identify an object."""

import re

from providergen.naming import ID_WORDS
from providergen.vocabulary import word_set

# Names that a path may take in place of an id, the likeliest first.
KEY_NAMES = ("slug", "login", "username", "name", "key", "code")
# Fields by which a person tells objects apart, the likeliest first.
HANDLE_FIELDS = ("name", "username", "login", "slug", "alias")
NAME_FIELDS = (*HANDLE_FIELDS, "key", "email", "title", "displayname", "label")
# Objects in which an API keeps an object's own identifier, the likeliest first.
IDENTIFYING_GROUPS = (
    *("metadata", "meta", "objectMeta", "sys", "system", "identity", "identifier", "header"),
    *("info", "spec", "properties", "attributes"),
)
# These identify something without saying what.
GENERIC_IDENTIFIERS = word_set("code index key name number slug", *ID_WORDS)
SAYS_IDENTIFIES = re.compile(
    r"(the |an? )?(unique(ly)? )?(id|identifier|identifies)\b( (of|for))?(?P<what>[\w -]*)"
)
LOOKUP_SEGMENT = re.compile(f"(by)?({'|'.join(ID_WORDS)}|name|slug)")
# An attachment takes these too, to pick what it attaches or to say on what terms.
ATTACHMENT_FIELDS = word_set(
    "email key login name permission permissions role roles slug type username"
)
LOCATOR_WORDS = word_set("href ids number self", *ID_WORDS)
KIND_OF_IDENTIFIER = {"name": "name", "slug": "name", "identifier": "id"}
KIND_OF_IDENTIFIER |= dict.fromkeys(ID_WORDS, "id")
CONSTANT_FIELD_WORDS = word_set("created creation", *ID_WORDS)
# A field or a parameter with one of these names refers to a resource with one of the nouns.
PERSON_WORDS = word_set("assignee collaborator follower login member owner reviewer user username")
PERSON_NOUNS = word_set("person user")
