"""The English that specs and APIs use, with a module for each topic.

A word puts candidates in order or gives a hint. It never decides alone that something is deleted.
What an id is called, and plurals, are in `naming`, since the names in users' state depend on them.
"""


def word_set(*lines: str) -> frozenset[str]:
    return frozenset(word for line in lines for word in line.split())
