# For the spec that Gitea serves. The cases' auth and creates are merged in.
resources:
  team:
    schema:
      attributes:
        overrides:
          permission: {read_back: false} # It comes back as "none".
  webhook:
    schema:
      attributes:
        overrides:
          config: {unread_keys: [secret]}
          events: {unordered: true} # Each read has them in another order.
  branch_protection:
    schema:
      attributes:
        aliases: {name: rule_name} # Nothing in the spec says what fills {name}.
