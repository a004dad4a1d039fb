spec: spec.yaml
resources:
  project_thing:
