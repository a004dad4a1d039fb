# For server.py. It states no flag: `providergen probe` finds them out.
spec: spec.yaml
observations: observations.yaml
provider: {name: acme}
discover: true
resources:
  router:
    schema:
      attributes:
        overrides:
          location.metro_code: {sample: AM}
          account.account_number: {sample: 4100}
