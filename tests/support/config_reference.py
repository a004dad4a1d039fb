"""The keys in docs/config-reference.md, from the JSON Schema of the config's own models."""

import json
from pathlib import Path

from providergen.config import GeneralSettings

PAGE = Path(__file__).parents[2] / "docs/config-reference.md"
# What stands above this line of the page is written by hand, and is kept.
MARK = "<!-- `nox -s golden` writes the rest of this page. -->\n"
WORDS = {"string": "text", "integer": "number", "boolean": "boolean"}
# These are known by a word, since they have many paths or a long one.
TITLES = {"overrides.NAME": "OVERRIDE", "resources.NAME.read": "CALL"}


class Reference:
    def __init__(self):
        self.root = GeneralSettings.model_json_schema()
        self.definitions = self.root["$defs"]
        self.titles = {}
        self.waiting = []
        self.described = {}

    def page(self):
        opening = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
        text = opening + MARK + self.section("Top level", self.root, "")
        while self.waiting:
            path, definition = self.waiting.pop(0)
            text += self.section(f"`{path}`", definition, f"{path}.")
        return text

    def section(self, title, definition, prefix):
        keys = dict(definition["properties"])
        notes = self.take_described(keys)
        self.described[title] = keys
        waiting, self.waiting = self.waiting, []
        rows = "".join(self.row(key, definition, prefix) for key in keys)
        self.waiting += waiting
        text = f"\n## {title}\n"
        if rows:
            text += f"\n| Key | Value | Meaning |\n| --- | --- | --- |\n{rows}"
        if notes:
            text += f"\nIt {'also ' if rows else ''}takes {', and '.join(notes)}.\n"
        return text

    def take_described(self, keys):
        """Removes each group of keys that an earlier section describes, and points to it."""
        notes = []
        for title, earlier in self.described.items():
            common = [key for key in keys if keys[key] == earlier.get(key)]
            if len(common) < 2:
                continue
            named = ", ".join(f"`{key}`" for key in common)
            which = "every key" if len(common) == len(earlier) else named
            notes.append(f"{which} of [{title}](#{anchor(title)})")
            for key in common:
                del keys[key]
        return notes

    def row(self, key, definition, prefix):
        schema = definition["properties"][key]
        meaning = schema["description"]
        if key in definition.get("required", ()):
            meaning = f"Required. {meaning}"
        elif schema.get("default"):
            meaning += f" The default is `{json.dumps(schema['default']).strip(chr(34))}`."
        return f"| `{key}` | {self.value(schema, prefix + key)} | {meaning} |\n"

    def value(self, schema, path):
        if "$ref" in schema:
            return self.link(schema["$ref"].rpartition("/")[2], path)
        if "anyOf" in schema:
            return self.alternatives(schema["anyOf"], path)
        if "enum" in schema or "const" in schema:
            return ", ".join(f"`{each}`" for each in schema.get("enum") or [schema["const"]])
        if schema.get("type") == "array":
            return f"list of {self.value(schema['items'], path)}"
        if schema.get("type") == "object":
            held = [
                *schema.get("patternProperties", {}).values(),
                schema.get("additionalProperties"),
            ]
            element = next((each for each in held if isinstance(each, dict)), {})
            return f"map of {self.value(element, f'{path}.NAME')}"
        return WORDS.get(schema.get("type"), schema.get("type", "any value"))

    def alternatives(self, schemas, path):
        shown = dict.fromkeys(self.value(s, path) for s in schemas if s.get("type") != "null")
        if set(WORDS.values()) <= set(shown):
            shown = [each for each in shown if each == "text" or each not in WORDS.values()]
        one, *others = shown
        return f"{one}, or a list" if others == [f"list of {one}"] else " or ".join(shown)

    def link(self, name, path):
        definition = self.definitions[name]
        if "properties" not in definition:
            return self.value(definition, path)
        if name not in self.titles:
            words = (word for end, word in TITLES.items() if path.endswith(end))
            self.titles[name] = next(words, path)
            self.waiting.append((self.titles[name], definition))
        return f"[keys](#{anchor(self.titles[name])})"


def anchor(title):
    return title.strip("`").replace(".", "").replace(" ", "-").lower()


def config_reference():
    return Reference().page()
