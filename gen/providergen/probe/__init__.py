"""Experiments on a running API, whose results are observations."""
