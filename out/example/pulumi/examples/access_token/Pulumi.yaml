name: example
runtime: yaml
resources:
  example:
    type: acme:index:AccessToken
    properties:
      purpose: example
