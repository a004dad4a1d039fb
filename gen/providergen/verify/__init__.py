"""Runs a generated provider under OpenTofu, against a stand-in for the API or a real server."""
