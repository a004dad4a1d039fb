"""What a running provider must know beyond the flags. docs/api-differences.md describes it."""
