# For the spec that Prefect serves at /api/openapi.json. The cases' creates are merged in.
resources:
  deployment:
    filled_in: [labels]
    schema:
      attributes:
        overrides:
          concurrency_limit: {read_path: global_concurrency_limit.limit}
          global_concurrency_limit_id: {flag: computed} # It goes when the limit does.
