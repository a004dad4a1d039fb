"""Which operation a call is."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from providergen.spec import PATH_PARAMETER, Api, SpecOperation
from providergen.traffic.har import RecordedCall, grouped


class Match(NamedTuple):
    call: RecordedCall
    operation: SpecOperation
    arguments: dict[str, str]
    """The values of the path's parameters."""


def as_sent(path: str) -> str:
    """A spec may write a space or a letter outside ASCII plainly, where a URL escapes it."""
    escaped = quote(path, safe="%/!$&'()*+,:;=?@[]", errors="replace")
    return re.sub("%[0-9a-f]{2}", lambda found: found[0].upper(), escaped, flags=re.I)


class _PathTemplate:
    def __init__(self, operation: SpecOperation) -> None:
        path, _, query = operation.path.partition("#")[0].partition("?")
        literals = list(map(as_sent, PATH_PARAMETER.split(path.strip("/"))[::2]))
        self.operation, self.names = operation, PATH_PARAMETER.findall(path)
        styles = {p.name: p.style.rstrip("*") for p in operation.parameters if p.location == "path"}
        for index, name in enumerate(self.names):
            literals[index] += {"label": ".", "matrix": f";{name}="}.get(styles.get(name, ""), "")
        self.pattern = re.compile("([^/]+)".join(map(re.escape, literals)))
        self.query = grouped(query).keys()
        self.segments = path.strip("/").split("/")
        # `/users/me` goes before `/users/{id}`, and `/{id}.diff` before `/{id}`.
        self.rank = ["{" in s for s in self.segments], -len(self.query), -len("".join(literals))

    def is_of_another_variant(self, call: RecordedCall) -> bool:
        """`/plugins#Cors` shares its URL with others, and only the body tells which is meant."""
        request = self.operation.request
        if "#" not in self.operation.path or not request or not isinstance(call.sent, dict):
            return False
        members = ((request.schema.member(name), value) for name, value in call.sent.items())
        return any(not m or (m.schema.enum and value not in m.schema.enum) for m, value in members)


class Router:
    def __init__(self, operations: Iterable[SpecOperation]) -> None:
        self._templates: dict[tuple[str, int], list[_PathTemplate]] = {}
        readable = (_PathTemplate(operation) for operation in operations if not operation.broken)
        for template in sorted(readable, key=lambda found: found.rank):
            key = template.operation.method, len(template.segments)
            self._templates.setdefault(key, []).append(template)

    def match(self, call: RecordedCall, skip: int = 0) -> Match | None:
        """`skip` is the number of segments in the base path."""
        segments = as_sent(call.path).strip("/").split("/")[skip:]
        templates = self._templates.get((call.method, len(segments)), [])
        for template in sorted(templates, key=lambda found: found.is_of_another_variant(call)):
            found = template.pattern.fullmatch("/".join(segments))
            if found and template.query <= call.query.keys():
                values = map(unquote, found.groups())
                return Match(
                    call, template.operation, dict(zip(template.names, values, strict=True))
                )
        return None


def match_recording(api: Api, calls: list[RecordedCall]) -> list[Match]:
    """A recording may be of any server, behind any prefix, and holds other sites' calls too. So
    the API is taken to be at the one base URL that explains the most operations."""
    router, stated = Router(api.operations), _stated_base(api)
    by_base: dict[tuple[str, str], list[Match]] = {}
    for call in calls:
        for base, match in _readings(router, call):
            by_base.setdefault(base, []).append(match)

    def merit(base: tuple[str, str]) -> tuple[object, ...]:
        told = {m.operation for m in by_base[base] if m.call.returned is not None or m.call.sent}
        named = sum(bool(PATH_PARAMETER.sub("", operation.path).strip("/")) for operation in told)
        return base == stated and bool(told), named, len(told), base[1] == stated[1], -len(base[1])

    return by_base[max(sorted(by_base), key=merit)] if by_base else []


def _stated_base(api: Api) -> tuple[str, str]:
    try:
        url = urlsplit(api.endpoint or "")
    except ValueError:
        return "", ""
    return url.netloc.lower(), url.path.strip("/")


def _readings(router: Router, call: RecordedCall) -> Iterator[tuple[tuple[str, str], Match]]:
    segments = call.path.strip("/").split("/")
    for skip in range(len(segments)):
        match = router.match(call, skip)
        if match:
            yield (call.origin, "/".join(segments[:skip])), match
