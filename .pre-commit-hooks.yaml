- id: providergen-check
  name: providergen generate --check
  description: Refuses a commit whose generated output is stale. Takes the arguments of `generate`.
  entry: providergen generate --check
  language: python
  pass_filenames: false
  # A spec can refer to any file, and deleting a generated file makes the output stale too.
  always_run: true
