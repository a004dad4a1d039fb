# For the spec that PowerDNS serves. The cases' creates are merged in.
api:
  filled_in: all # Reads show every field, and the spec marks hardly any as the server's.
