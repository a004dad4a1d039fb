# For the spec that Gitea serves. The cases' auth and creates are merged in.
api:
  filled_in: all # Reads show every switch, and the spec gives no defaults.
resources:
  team:
    schema:
      attributes:
        overrides:
          permission: {read_back: false} # It comes back as "none".
