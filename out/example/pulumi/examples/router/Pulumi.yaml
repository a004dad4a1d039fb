name: example
runtime: yaml
resources:
  example:
    type: acme:index:Router
    properties:
      account:
        accountNumber: 4100
      location:
        metroCode: AM
      name: lab
      package:
        code: BASIC
