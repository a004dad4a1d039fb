spec: spec.yaml
provider: {name: acme}
