# For the spec that the API server has at /openapi/v2. The cases' creates are merged in.
# Every case passes without it. These are defaults that no description mentions, which an import would show as changes.
resources:
  deployment:
    filled_in: [spec.strategy, metadata.annotations]
