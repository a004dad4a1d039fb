"""A spec's regular expression in Go's syntax, or nothing if Go might refuse it.

One pattern that does not compile stops the whole provider, so only what is known to be safe passes.
"""

import re

_REPEATS = 1000
_CLASSES = "L|Lu|Ll|Lt|Lm|Lo|M|Mn|Mc|Me|N|Nd|Nl|No|P|Pc|Pd|Ps|Pe|Pi|Pf|Po|S|Sm|Sc|Sk|So|Z|Zs|C|Cc"
_ONE = r"(?:\\x[0-9a-fA-F]{2}|\\x\{[0-9a-fA-F]{4}\}|\\[tnrfv]|\\[!-/:-@\[-`{-~])"
_MANY = rf"(?:\\[dDwWsS]|\\[pP]\{{(?:{_CLASSES})\}})"
_IN_CLASS = re.compile(rf"(?P<many>{_MANY})|(?P<one>{_ONE}|[^\\])", re.DOTALL)
_TOKEN = re.compile(
    rf"(?P<class>\[\^?(?:\\.|[^\]\\])+\])|(?P<open>\((?:\?i?:|(?!\?)))|(?P<close>\))"
    rf"|(?P<repeat>(?:[*+?]|\{{(?P<least>0|[1-9][0-9]{{0,3}})(?:,(?P<most>0|[1-9][0-9]{{0,3}})?)?\}})\??)"
    rf"|(?P<anchor>[\^$|]|\\[bBAz]|\(\?i\))|(?P<atom>{_ONE}|{_MANY}|\{{(?![0-9,])|[^\\\[({{])",
    re.DOTALL,
)


def go_pattern(pattern: str) -> str | None:
    if re.fullmatch(r"/\^.*\$/[gimu]*", pattern) or len(pattern) > 5000:
        return None  # With its slashes, it would match nothing.
    escapes = r"\\u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|\\."
    pattern = re.sub(escapes, lambda e: rf"\x{{{e[1]}}}" if e[1] else e[0], pattern)
    # For each open group, the most that any part of it is repeated; Go multiplies nested counts.
    groups, last, position = [1], 0, 0
    while position < len(pattern):
        token = _TOKEN.match(pattern, position)
        if token is None or (token["class"] and not _is_safe_class(token["class"])):
            return None
        position = token.end()
        if token["repeat"]:
            least, most = int(token["least"] or 0), int(token["most"] or token["least"] or 0)
            if not last or most < least or last * most > _REPEATS:
                return None
            groups[-1], last = max(groups[-1], last * most), 0
        elif token["open"]:
            groups.append(1)
            last = 0
        elif token["close"]:
            if len(groups) == 1:
                return None
            last = groups.pop()
            groups[-1] = max(groups[-1], last)
        else:
            last = 0 if token["anchor"] else 1
    return pattern if len(groups) == 1 else None


def _is_safe_class(written: str) -> bool:
    body = written[1:-1].removeprefix("^")
    items = list(_IN_CLASS.finditer(body))
    if not body or "[:" in body or "".join(item[0] for item in items) != body:
        return False
    index = 0
    while index < len(items):
        low, rest = items[index], items[index + 1 : index + 3]
        if low["one"] and len(rest) == 2 and rest[0][0] == "-":
            if rest[1]["many"] or _code(low[0]) > _code(rest[1][0]):
                return False
            index += 2
        index += 1
    return True


def _code(written: str) -> int:
    if written.startswith("\\x"):
        return int(written[2:].strip("{}"), 16)
    controls = {"\\t": 9, "\\n": 10, "\\v": 11, "\\f": 12, "\\r": 13}
    return controls.get(written, ord(written[-1]))
