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
