"""Names from a spec, as the words of identifiers.

Users' configurations and state hold these names, so the rules live here and not in an inflection
library, whose next release could change them.
"""

import re
import unicodedata
from functools import cache
from hashlib import sha256

# What an id is called, alone or as the last word of a name. The likeliest comes first.
ID_WORDS = ("id", "uuid", "guid", "uid", "sid", "gid", "pk")

_LONGEST_NAME = 120
_MIXED_CASE_WORDS = re.compile(r"IPv[46]|IPsec|OAuth|GitHub|GraphQL|[A-Z]{2,}s(?![a-z])")
_WORD = re.compile(r"[A-Z]+[0-9]*(?![a-z])|[A-Z]?[a-z][a-z0-9]*|[0-9][a-z0-9]*")
_SIGNS = {"+": "plus_", "-": "minus_"}
_COMPARISONS = {
    "<": "less_than",
    ">": "greater_than",
    "<=": "at_most",
    ">=": "at_least",
    "!": "not",
    "!=": "not",
    "~": "like",
}

_UNCOUNTED = re.compile(
    r"(ss|us|sis|tis|dis|axis|series|species|news|alias|canvas|kubernetes|postgres|aas|dns|tls)$"
    r"|^(aws|cors|https|ios|jenkins|k8s|kms|macos|nfs|os|qos|sms|sys|vcs|(dev|fin|git|sec)?ops)$"
)
_SINGULAR_ENDINGS = [
    (r"(cpu|gpu|sku|menu|pdu)s$", r"\1"),
    (r"(series|species)$", r"\1"),
    (r"(shel|hal|lea)ves$", r"\1f"),
    (r"(cache|niche|cookie|movie)s$", r"\1"),
    (r"(alias|status|bus|campus|virus)es$", r"\1"),
    (r"(ss|sh|ch|x|zz)es$", r"\1"),
    (r"(analy|synop)ses$", r"\1sis"),
    (r"^indices$", "index"),
    (r"^people$", "person"),
    (r"^children$", "child"),
    (r"(..)ies$", r"\1y"),
]


@cache
def words(name: str) -> tuple[str, ...]:
    """`vlanCTag` gives vlan, c, tag. A letter outside Latin becomes its code point."""
    if name[:1] in _SIGNS and re.match(r".[0-9]", name):
        name = _SIGNS[name[0]] + name[1:]
    if not name.isascii():
        name = "".join(map(_latin, unicodedata.normalize("NFKD", name)))
    name = _MIXED_CASE_WORDS.sub(lambda word: f"_{word[0].lower()}_", name)
    return tuple(map(str.lower, _WORD.findall(name)))


def _latin(character: str) -> str:
    if character.isascii():
        return character
    if unicodedata.combining(character):
        return ""
    return f"_u{ord(character):04x}_" if character.isalnum() else "_"


@cache
def snake(name: str) -> str:
    """A legal Terraform name, which also starts with a letter as Go's struct tags must."""
    joined = "_".join(words(name)) or "unnamed"
    return joined if joined[0].isalpha() else f"n_{joined}"


@cache
def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


@cache
def camel(name: str) -> str:
    return name[0] + pascal(name)[1:]


@cache
def fold(name: str) -> str:
    """What two spellings of one name share. Names that differ here differ in every target."""
    return "".join(words(name))


@cache
def singular(name: str) -> str:
    """A snake_case name with its last word in the singular."""
    head, underscore, word = name.rpartition("_")
    if not word.endswith(("s", "people", "children")):
        return name
    for ending, replacement in _SINGULAR_ENDINGS:
        if re.search(ending, word):
            return head + underscore + re.sub(ending, replacement, word)
    if len(word) > 2 and word.endswith("s") and not _UNCOUNTED.search(word):
        return name[:-1]
    return name


@cache
def is_id(name: str) -> bool:
    """`id`, `projectId` and `router_uuid` are; `paid` is not."""
    return any(word in ID_WORDS for word in words(name)[-1:])


def comparison(name: str) -> str:
    """The sign at the end of a filter's name, in words: `StartTime<` gives less_than."""
    return next((said for sign, said in _COMPARISONS.items() if name.endswith(sign)), "")


def numbered(name: str, taken: set[str]) -> str:
    """The name, or else the first of name_2, name_3... whose fold is free. Claims that fold."""
    free, number = name, 1
    while fold(free) in taken:
        number += 1
        free = f"{name}_{number}"
    taken.add(fold(free))
    return free


def shortened(name: str) -> str:
    """For a file or a folder, since file systems limit the length of a name and of a whole path."""
    if len(name) <= _LONGEST_NAME:
        return name
    return f"{name[: _LONGEST_NAME - 13]}_{sha256(name.encode()).hexdigest()[:12]}"
