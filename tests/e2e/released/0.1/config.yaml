spec: spec.yaml
observations: observations.yaml
lint: {baseline: baseline.json, fail_on: note}
provider: {name: demo}
resources:
  banner: {create: {path: /banner, method: PUT}}
  invitation: {create: {path: /invitations, method: POST}}
  key: {create: {path: /keys, method: POST}}
  note:
    create: {path: /notes, method: POST}
    schema_version: 2
    schema:
      attributes:
        overrides:
          body: {name: content}
          owner: {normalize: {case: true, whitespace: true}}
          password: {write_only: true}
          views: {flag: optional}
          tags: {former_names: [keywords]}
  room: {create: {path: "/teams/{team}/rooms", method: POST}}
  server:
    create: {path: /servers, method: POST}
    schema:
      attributes:
        overrides:
          zone: {flag: optional_computed}
  stage: {create: {path: /stages, method: POST}}
data_sources:
  note: {read: {path: "/notes/{id}", method: GET}}
  notes: {read: {path: /notes, method: GET}}
