"""The provider's name: the one that is given, or else the vendor's as the spec shows it."""

import re
from itertools import accumulate

from providergen.config import Config, provider_name_fault
from providergen.findings import Finding, unusable
from providergen.infer.release.loading import Release
from providergen.naming import fold
from providergen.spec import Api
from providergen.vocabulary.paths import (
    GENERIC_TITLE_WORDS,
    HOSTING_DOMAINS,
    SECOND_LEVEL_DOMAINS,
    TITLE_FILLER,
)

_HOST = re.compile(r"https?://(?:[^/@]*@)?([^/:?#]+)")


def provider_name(
    api: Api, config: Config, name: str | None, release: Release | None
) -> tuple[str, list[Finding]]:
    """With a warning if nothing names the vendor."""
    fault = None if name is None else provider_name_fault(name)
    if fault:
        raise unusable("usage", f'the name "{name}" cannot be used: {fault}.')
    given = name or config.settings.provider.name or (release and release.model.provider.name)
    if found := given or next(filter(_is_usable, _candidates(api)), ""):
        return found, []
    message = 'neither the title nor the server names the vendor, so the provider is called "api". '
    at = api.files.entry.root.child("info", "title")
    return "api", [at.warning("unnamed", f"{message}Give it a name with --name.")]


def _candidates(api: Api) -> list[str]:
    """The likeliest first. The domain shows where a name of several words ends."""
    title = [fold(word) for word in re.findall(r"[^\W_]+", api.title)]
    domain = [fold(label) for label in _domain(api.endpoint or "")]
    whole = [label for label in domain if label in accumulate(title)]
    return [*whole, *(word for word in title if word not in GENERIC_TITLE_WORDS), *domain, *title]


def _is_usable(word: str) -> bool:
    is_spelt_out = re.search(r"u[0-9][0-9a-f]{3}", word) or re.fullmatch(r"v[0-9]+", word)
    return not is_spelt_out and word not in TITLE_FILLER and not provider_name_fault(word)


def _domain(endpoint: str) -> list[str]:
    """`acme` for `https://us.acme.co.uk`. A placeholder or an address gives nothing."""
    host = _HOST.match(endpoint)
    labels = host[1].lower().split(".")[:-1] if host else []
    if len(labels) > 1 and labels[-1] in SECOND_LEVEL_DOMAINS | HOSTING_DOMAINS:
        labels.pop()
    return [label for label in labels[-1:] if label != "example" and "{" not in label]
