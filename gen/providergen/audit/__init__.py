"""A published provider's schema against what is inferred. docs/migrating.md describes it."""
