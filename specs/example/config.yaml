spec: spec.yaml
provider: {name: acme}
discover: true
resources:
  access_token:
    schema:
      attributes:
        overrides:
          count: {name: connection_limit, reason: Terraform reserves `count`.}
  router:
    schema:
      attributes:
        overrides:
          account.account_number: {flag: required, reason: A create without it is refused.}
          account.account_name: {flag: computed}
          location.metro_name: {flag: computed}
          location.region: {flag: computed}
data_sources:
  access_token:
    schema:
      attributes:
        overrides:
          count: {name: connection_limit}
