"""HTTP calls against the spec: which operation each is, whether it conforms, and what it shows."""
