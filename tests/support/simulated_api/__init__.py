"""Made-up APIs, each with a spec that is wrong in ways that a seed picks."""
