"""The keys in docs/config-reference.md, from the JSON Schema of the config's own models."""

import json
from pathlib import Path

from providergen.config import Settings

PAGE = Path(__file__).parents[2] / "docs/config-reference.md"
# What stands above this line of the page is written by hand, and is kept.
MARK = "<!-- `nox -s golden` writes the rest of this page. -->\n"
WORDS = {"string": "text", "integer": "number", "boolean": "boolean"}
# Other sections take these keys too, and point here.
SHARED_KEYS = "ApiEntry"


class Reference:
    def __init__(self):
        self.root = Settings.model_json_schema()
        self.definitions = self.root["$defs"]
        self.titles = {}
        self.waiting = []

    def page(self):
        opening = PAGE.read_text(encoding="utf-8").partition(MARK)[0]
        text = opening + MARK + self.section("Top level", self.root, "")
        while self.waiting:
            path, definition = self.waiting.pop(0)
            text += self.section(f"`{path}`", definition, f"{path}.")
        return text

    def section(self, title, definition, prefix):
        shared, keys = self.definitions[SHARED_KEYS], definition["properties"]
        common = [key for key in keys if keys[key] == shared["properties"].get(key)]
        common = [] if definition is shared else common
        waiting, self.waiting = self.waiting, []
        rows = "".join(self.row(key, definition, prefix) for key in keys if key not in common)
        self.waiting += waiting
        text = f"\n## {title}\n\n| Key | Value | Meaning |\n| --- | --- | --- |\n{rows}"
        if common:
            named = ", ".join(f"`{key}`" for key in common)
            which = "every key" if len(common) == len(shared["properties"]) else f"the keys {named}"
            text += f"\nIt also takes {which} of [`api`](#api).\n"
        return text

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
            # An override is known by that word, and its whole path is too long for a title.
            self.titles[name] = "OVERRIDE" if path.endswith("overrides.NAME") else path
            self.waiting.append((self.titles[name], definition))
        return f"[keys](#{self.titles[name].replace('.', '').lower()})"


def config_reference():
    return Reference().page()
