# For the spec that Prefect serves at /api/openapi.json. The cases' creates are merged in.
api:
  filled_in: all
resources:
  deployment:
    schema:
      attributes:
        overrides:
          concurrency_limit: {read_path: global_concurrency_limit.limit}
