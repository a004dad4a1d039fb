# For the spec that Vault serves. The cases' auth and creates are merged in.
api:
  response_envelope: data # The spec leaves it out.
  filled_in: [token_type, key_bits, signature_bits] # The spec's defaults for these are wrong.
resources:
  mount:
    gone: {status: 400, words: No secret engine mount}
  auth_method:
    gone: {status: 400, words: No auth engine}
