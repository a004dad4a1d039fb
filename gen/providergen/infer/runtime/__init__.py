"""What a running provider must know beyond the flags. docs/runtime.md describes it."""
