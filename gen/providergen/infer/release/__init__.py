"""The last release's model, whose names and decisions stay. docs/flags.md says when."""
