"""Made-up values, for examples, `verify` and `probe`.

`scalars` gives the leaves, and `inventor` makes them unique for a real server. `sampler` fills a
tree of attributes with them, and `schemas` a body as the spec declares it.
"""
