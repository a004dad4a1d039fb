# For Keycloak's admin API. The cases' auth and creates are merged in.
api:
  clear: [empty] # A PUT keeps what it omits, and what is null.
resources:
  realm:
    filled_in: [default_role, required_credentials]
  client:
    filled_in: [secret]
    schema:
      attributes:
        overrides:
          redirect_uris: {unordered: true}
  user:
    schema:
      attributes:
        overrides:
          credentials: {read_back: false}
