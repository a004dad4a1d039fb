name: Provider

on: pull_request

permissions:
  contents: read
  pull-requests: write

concurrency:
  group: provider-${{ github.ref }}
  cancel-in-progress: true

jobs:
  review:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      # Name the repository that you get providergen from, and the version that you generate with.
      - uses: OWNER/providergen@v0.3.0
        with:
          config: config.yaml
