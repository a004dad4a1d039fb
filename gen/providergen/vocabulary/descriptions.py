"""What a description says about a field."""

import re

SAYS_READ_ONLY = re.compile(
    r"^\W*(read[- ]?only|output[- ]only)\W*([.:\])]|$)|\((read[- ]?only|output[- ]only)\)"
    r"|\b(this|the) (field|value|property|attribute) is read[- ]?only\b"
    r"|\b(only (appears|present|set|used) in|present only in) (the )?responses?(\.|$)"
    r"|^\W*response[- ]only\b"
    r"|[.;]\s+read[- ]?only(\.\s|\.?$)"
    r"|\bcannot be set\b(?! (to|if|when|with|unless|for|together|at|on|in)\b)",
    re.IGNORECASE,
)
SAYS_ASSIGNED = re.compile(
    r"\b(system|server|auto|automatically)[- ](assigned|generated|managed|set)\b"
    r"|\b(assigned|generated|set|calculated|computed) (automatically|by the (server|system))\b"
    r"|\bassigned (randomly|at random)\b|\bpopulated by the (server|system)\b"
    r"|\b(should ?n[o']t|do ?n[o']t) (\w+ )?need to set\b",
    re.IGNORECASE,
)
SAYS_FILLED_IN = re.compile(
    r"\bdefaults? (to|is|value is)\b|\bdefault: |\bby default\b|\bthe default value\b"
    r"|\b(if|when) (there is )?no value (is )?(specified|provided|set|given)\b[^.]*\bset to"
    r"|\b(if|when) (it is |this is |left )?(not (specified|provided|set|given|supplied)"
    r"|omitted|excluded|unset|unspecified)\b[^.]*\b(assigned|generated|default|used|chosen|selected)",
    re.IGNORECASE,
)
SAYS_IMMUTABLE = re.compile(
    r"\b(cannot|can ?not|can't|may not) be (changed|modified|updated|edited)\b"
    r"(?! (if|when|while|unless)\b)"
    r"|(^|[.(\[] ?|\bis )immutable\b|\bonly be set (at|on|during|upon) (\w+ )?creat",
    re.IGNORECASE,
)
SAYS_CONDITIONAL = re.compile(
    r"\b(required|mandatory) (only )?(when|if|for|unless)\b|(^|[.(\[] ?)optional\b|\ban optional\b",
    re.IGNORECASE,
)
SAYS_REQUIRED = re.compile(
    r"(^|[.(\[] ?)(required|mandatory)([.:)\]]|$)"
    r"|\b(field|value|attribute|this) is (required|mandatory)(\.|$)",
    re.IGNORECASE,
)
SAYS_IDS = re.compile(r"\b(uu)?ids?\b", re.IGNORECASE)
SAYS_DEPRECATED = re.compile(r"\W*deprecated\b", re.IGNORECASE)
# A list stays with the words and the colon that lead into it.
BETWEEN_CLAUSES = re.compile(
    r"(?<=[.;])\s|(?<![:\n])\n\n|,? but |, and (?=.{0,40} is )|(?= except )"
)
BETWEEN_ITEMS = re.compile(
    r"[,:.]|\b(?:and|or|the|its|their|only|fields?|attributes?|property|properties)\b|'s\b", re.I
)
CIRCUMSTANCE = re.compile(r"\s(at|by|for|from|if|in|of|on|under|when|with|within)\s[^,:]*", re.I)
_CHANGED = "(changed|edited|modified|patched|replaced|set|updated)"
_CHANGEABLE = "(editable|modifiable|mutable|patchable|supported|updatable|writable)"
SAYS_CHANGEABLE = re.compile(
    rf"\b((can|may) be {_CHANGED}|(are |is )?{_CHANGEABLE}( \w+ (are|include))?"
    r"|(change|edit|patch|replace|set|update)s?|modif(y|ies))\b",
    re.IGNORECASE,
)
SAYS_FORBIDDEN = re.compile(
    rf"\b(cannot|can't|(can|may|must|will) not|(is|are) not|not {_CHANGEABLE}|except|fixed"
    r"|immutable|do(es)? ?n[o']t (allow|change|modify|set|support|update)|read.only)\b",
    re.IGNORECASE,
)
SAYS_MERGED = re.compile(
    r"\bmerge[ds]?\b|\bnull\b[^.]*\b(remove|delete)s? (it|the key|that key|a key)", re.I
)
SAYS_JSON = re.compile(
    r"\bjson[- ](encoded|string|formatted|document|serialized)|\b(as|in) json\b", re.I
)
SAYS_LIVE = re.compile(r"\b(so far|currently|right now|in use|incremented)\b", re.I)
_VALUE = r"(?:`\"?([^`\"]+)\"?`|\"([^\"]+)\"|'([^']+)'|(-?\w+(?:\.\d+)?))"
STATED_DEFAULT = re.compile(rf"\b(?:defaults to|default(?: value)?(?: is|:))\**:? +{_VALUE}", re.I)
SAYS_CONDITION = re.compile(r"\b(if|when|unless|for|otherwise|depend\w*|except|or|in|on)\b", re.I)
SAYS_IF_OMITTED = re.compile(
    r"\b(if|when) (it is |left )?(not \w+|omitted|unset|unspecified)", re.I
)
_N = r"`?(\d{1,3}(?:,\d{3})+|\d{1,12})`?"
_AT_MOST = (
    r"(?:max(?:imum|\.)?(?: length)?(?: of| is|:)?|up to|at most|no (?:more|longer) than"
    r"|limited to|(?:cannot|not) exceed)"
)
STATED_LENGTH = re.compile(
    rf"\b{_AT_MOST} {_N} char(?:acter)?s\b|\b{_N} char(?:acter)?s (?:or (?:less|fewer)|max)", re.I
)
STATED_RANGE = re.compile(
    rf"\b(?:between {_N} and|(?:range|from):? {_N} ?(?:-|to)) ?{_N}(?![.,]?\d|`?,? or\b)", re.I
)
QUOTED_CHOICE = r"[`\"']([\w.:/-]+)[`\"']"
STATED_CHOICES = re.compile(
    r"\b(?:one of|(?:possible|valid|allowed|supported|accepted) values(?: are)?"
    rf"|(?:can|must) be(?: either)?):? ((?:{QUOTED_CHOICE}(?:,? or |,? and |, ))+{QUOTED_CHOICE})"
    r"(?=\.(?:\s|$)|\s*$)",
    re.I,
)
SAYS_HOW_TO_CALL = re.compile(r"\b(GET|POST|PUT|PATCH|DELETE)\b|\b[Tt]his (endpoint|operation)\b")
_VOWEL_SOUND = re.compile(r"(?!uni|us[aeiu]|ur[il]|ut[ie]|eu|one)[aeiou]|h(our|onou?r|tt)|s(s|ms)")


def article_for(word: str) -> str:
    return "an" if _VOWEL_SOUND.match(word) else "a"
