"""What new observations change, for `observe` and `probe` alike."""

import json
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

from providergen.config import Config
from providergen.findings import printable
from providergen.model import Model, walk
from providergen.report.phrases import decision
from providergen.traffic.settings import habits_in
from providergen.traffic.store import Store

_MOST_LINES_FOR_A_CHANGE = 6


def learnt_sections(before: Model, after: Model, store: Store) -> dict[str, list[str]]:
    return {
        "Decisions that change": list(_corrections(before, after)),
        "Settings for the wire": list(_settings(after, store)),
        "Habits, which are now a guess for the other resources": [
            _setting(key, value) for key, value in habits_in(store.records).items()
        ],
    }


def listed(sections: Mapping[str, list[str]]) -> list[str]:
    return [
        "\n  ".join([f"{title}:", *map(printable, lines)])
        for title, lines in sections.items()
        if lines
    ]


def closing(store: Store, config: Config) -> str:
    advice = " To use it, name it under `observations` in the config."
    return f"Wrote {printable(str(store.path))}.{'' if store.is_named_in(config) else advice}"


def _corrections(before: Model, after: Model) -> Iterator[str]:
    earlier = {r.name: dict(walk(r.attributes)) for r in before.resources}
    for resource in after.resources:
        changes = defaultdict(list)
        for path, new in walk(resource.attributes):
            old = earlier.get(resource.name, {}).get(path, new)
            is_input = old.flag.is_settable and new.flag.is_settable
            for about in ("flag", "replace") if is_input else ("flag",):
                was, now = decision(old, about), decision(new, about)
                if was != now:
                    changes[f"{was} -> {now}"].append(path)
            if old.default is not None and new.default is None and is_input:
                changes["the spec's default is no longer sent"].append(path)
        for change, paths in changes.items():
            # Only the harmless kind of change comes in crowds.
            if len(paths) > _MOST_LINES_FOR_A_CHANGE and change == "optional -> optional_computed":
                yield f"{resource.name}: {change} for {len(paths)} attributes"
            else:
                yield from (f"{resource.name}.{path}: {change}" for path in paths)


def _settings(after: Model, store: Store) -> Iterator[str]:
    for resource in after.resources:
        record = store.records.get(str(resource.operations["create"]))
        fields = defaultdict(list)
        if record:
            for path, given in record.settings.items():
                for key, value in given.items():
                    if path:
                        fields[_setting(key, value)].append(".".join(path))
                    elif value is not False or key not in ("whole_body", "create_overwrites"):
                        yield f"{resource.name}: {_setting(key, value)}"
        for setting, names in sorted(fields.items()):
            some = ", ".join(names) if len(names) <= 3 else f"{len(names)} fields"
            yield f"{resource.name}: {setting} for {some}"


def _setting(key: str, value: Any) -> str:
    return f"{key}: {json.dumps(value, ensure_ascii=False)}"
