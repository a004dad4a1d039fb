"""Acceptance tests for the generated provider, with the values that a probe would try first."""
