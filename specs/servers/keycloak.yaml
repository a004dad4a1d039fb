# For Keycloak's admin API. The cases' auth and creates are merged in.
api:
  clear: [empty] # A PUT keeps what it omits, and what is null.
  filled_in: all # Most fields have a default that the spec does not state.
resources:
  client:
    schema:
      attributes:
        overrides:
          redirect_uris: {unordered: true}
  user:
    schema:
      attributes:
        overrides:
          credentials: {read_back: false}
