"""Registry docs, and the sample configurations that they and `verify` use."""
