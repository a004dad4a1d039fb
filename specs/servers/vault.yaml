# For the spec that Vault serves. The cases' auth and creates are merged in.
api:
  response_envelope: data # The spec leaves it out.
  filled_in: all # Reads show every field, and some of the spec's defaults are wrong.
resources:
  mount:
    gone: {status: 400, words: No secret engine mount}
  auth_method:
    gone: {status: 400, words: No auth engine}
