"""Which observations of a resource to keep when a probe of it has not run its whole course."""

from providergen.observations.records import Experiment, Fact, Record, WirePath

# The facts of one set answer one question, so a newer one takes the place of the others.
_QUESTIONS = (
    {Fact.ACCEPTED, Fact.NORMALISED, Fact.IGNORED, Fact.NEVER_RETURNED},
    {Fact.OMITTED, Fact.REQUIRED},
    {Fact.FILLED_IN, Fact.FILLED_WITH_ZERO, Fact.LEFT_EMPTY, Fact.LEFT_NULL},
    {Fact.UPDATED, Fact.UPDATE_IGNORED, Fact.UPDATE_REFUSED},
)


def covers(new: Record, earlier: Record) -> bool:
    """Whether the new record has all that the earlier one has."""
    return _words(earlier) <= _words(new)


def merged(earlier: Record, new: Record) -> Record:
    """The new record, and the earlier answer to each question that it leaves open."""
    settings = {
        path: earlier.settings.get(path, {}) | new.settings.get(path, {})
        for path in earlier.settings.keys() | new.settings.keys()
    }
    facts = {}
    for path in earlier.facts.keys() | new.facts.keys():
        seen = new.facts.get(path, frozenset())
        answered = {fact for question in _QUESTIONS if question & seen for fact in question}
        seen |= earlier.facts.get(path, frozenset()) - answered
        if "clear" in settings.get(path, {}):
            seen -= {Fact.NOT_REMOVABLE}
        if seen:
            facts[path] = seen
    record = Record(facts, settings, verdict=earlier.verdict or new.verdict)
    kept = _words(record)
    record.experiments += _showing(new.experiments, kept)
    record.experiments += _showing(earlier.experiments, kept - _words(new))
    return record


def _words(record: Record) -> set[tuple[WirePath, str]]:
    """Each fact and each setting's key, with its field."""
    facts = {(path, str(fact)) for path, seen in record.facts.items() for fact in seen}
    return facts | {(path, key) for path, given in record.settings.items() for key in given}


def _showing(experiments: list[Experiment], words: set[tuple[WirePath, str]]) -> list[Experiment]:
    """The experiments, each cut down to what it shows of these words."""
    found = []
    for experiment in experiments:
        shows = {}
        for word, paths in experiment.shows.items():
            kept = tuple(path for path in paths if (path, word) in words)
            if kept or (not paths and ((), word) in words):
                shows[word] = kept
        if shows:
            found.append(experiment._replace(shows=shows))
    return found
