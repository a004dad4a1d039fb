"""The English by which a name or a description tells a secret from what is plainly none."""

import re
from functools import lru_cache

from providergen.naming import ID_WORDS, fold, singular, snake, words
from providergen.vocabulary import word_set

# Names are matched without their word breaks, since `privatekey` has none.
_FORM = r"(pem|base64|b64|hex|json|value|data|text|plain|hash|confirm|confirmation)?[0-9]?"
_SECRET = re.compile(
    r".*(password|passwd|passphrase|secret|secret(access)?key|priv(ate)?key|apikey|sharedkey"
    rf"|(access|api|auth|bearer|refresh|session)token){_FORM}"
)
_MAYBE_SECRET = re.compile(
    r".*(token|secrets|passwords|passcode|credentials?|connectionstring|kubeconfig|encryptedvalue"
    r"|auth(orization)?header|recoverycodes?|backupcodes?|keymaterial"
    r"|(access|account|admin|app|application|auth|authentication|authorization|client|encryption"
    rf"|hmac|integration|licen[cs]e|master|routing|signing|stream|tls|ssl)key){_FORM}"
    r"|(proxy)?authorization|bearer"
)
# For the keys of free-form values, which only the running provider sees.
SECRET_KEY_ENDINGS = (
    *("secret", "password", "passwd", "passphrase", "token", "authorization"),
    *("accesskey", "apikey", "privatekey", "secretkey"),
)
# These are too short to be looked for inside a word, as `bypass` shows.
_SHORT = word_set("dsn jwt pass pwd")
_NOT_SECRET = re.compile(r".*(page|next|continuation|pagination|sync|idempotency)token")

# The last word of a name that says something about an object, and gives no access to it.
_ABOUT = word_set(
    "algorithm arn at author by category comment count created creator date description display",
    "domain eight email error etag expiration expire expiry field file fingerprint format four",
    "hint host hostname href identifier ip issuer kind label last4 link location login message",
    "method mode modified name namespace note on owner path permission policy prefix reason ref",
    "reference region role scope self slug source state status subject suffix summary tag",
    "thumbprint time timestamp title ttl type updated urn used user username version warning zone",
    *ID_WORDS,
)
_PUBLIC = re.compile(r"public|pubkey")

_TERM = (
    r"(password|passphrase|secret|token|credentials?"
    r"|(private|secret|api|access|shared|signing|encryption|license)[ -]?key)"
)
_SENTENCE_END = re.compile(r"\.\s|\.$|\n\n")
# What a sentence is about ends where it starts to say more.
_SUBJECT_END = re.compile(
    r"[,;:(]| - |\b(an?|as|associated|at|by|for|from|generated|if|in|is|of|on|that|the|to|used"
    r"|when|which|with|you)\b"
)
_OPENING = re.compile(r"((this|is|contains|holds|specifies|optional|an?|the|your)\W+)*")
_IS_SECRET = re.compile(rf"(.*\W)?{_TERM}( (value|string|itself|material|data|contents?))?")
_IS_FORM_OF_SECRET = re.compile(
    rf"([\w-]+ ){{0,2}}(value|contents?|hash|text) of ([\w'-]+ ){{0,3}}{_TERM}\b"
)
_IS_ADDRESS = re.compile(r"\b(ur[il]|dsn|connection string)\b")
_HAS_CREDENTIALS = re.compile(
    rf"\b(with|includ\w+|contain\w+|embed\w+|carr\w+) ([\w'-]+,? ){{0,4}}{_TERM}\b"
    r"|://[^\s/:]+:[^\s/@]+@"
)
_NEGATION = re.compile(r"\b(no|not|never|without)\b")
_IS_GUARDED = re.compile(
    r"\b(shown|returned|displayed|visible|revealed) (only )?once\b"
    r"|\bke(ep|pt) (it |this |this \w+ )?(secret|safe|confidential|private)\b"
    r"|\btreat(ed)? (it |this )?(as|like) a (password|secret)\b"
    r"|\b(this|it|value) is (sensitive|confidential|(a )?secret)\b"
)

# The field in which an object that is a secret has it.
CONTENTS_FIELD = re.compile(
    r"(\w+_)?(data|values?|contents?|payload|plaintext)(_base64|_json)?"
    r"|((full|plain|raw)_)?key|raw|text|secret_(binary|string|text)"
)
KEY_PAIR_KIND = re.compile(r"ssh|gpg|pgp|deploy")
PLAIN_LINK_FIELD = re.compile(r"(avatar|docs?|documentation|html|icon|self|status|web)_ur[il]")
USER_CHOSEN_SECRETS = word_set("authorization header password")


@lru_cache(maxsize=8192)
def is_secret_name(name: str) -> bool:
    return words(name)[-1:] == ("psk",) or bool(_SECRET.fullmatch(fold(name)))


@lru_cache(maxsize=8192)
def may_be_secret_name(name: str) -> bool:
    if _NOT_SECRET.fullmatch(fold(name)):
        return False
    is_short = not _SHORT.isdisjoint(words(name)[-1:])
    return is_secret_name(name) or is_short or bool(_MAYBE_SECRET.fullmatch(fold(name)))


@lru_cache(maxsize=8192)
def is_plain_name(name: str) -> bool:
    """Such as `created_at`, `token_id` or `public_key`."""
    return not _ABOUT.isdisjoint(words(singular(snake(name)))[-1:]) or says_public(name)


def says_public(text: str) -> bool:
    return bool(_PUBLIC.search(text.lower()))


@lru_cache(maxsize=8192)
def describes_a_secret(description: str) -> bool:
    """ "The private key of the pair" does. "The name of the private key" only mentions one."""
    text = re.sub(r"[`*\"]", "", description.lower())
    if _IS_GUARDED.search(text):
        return True
    sentence = _SENTENCE_END.split(text, maxsplit=1)[0].strip()
    sentence = _OPENING.sub("", sentence, count=1)
    subject = _SUBJECT_END.split(sentence, maxsplit=1)[0].strip()
    if says_public(subject) or _NOT_SECRET.fullmatch(fold(subject)):
        return False
    if _IS_SECRET.fullmatch(subject) or _IS_FORM_OF_SECRET.match(sentence):
        return True
    is_address = _IS_ADDRESS.search(subject) and not _NEGATION.search(sentence)
    return bool(is_address and _HAS_CREDENTIALS.search(text))
