spec: spec.yaml
resources:
  thing:
