"""One model against another, in the provider's terms. docs/review.md describes it."""
