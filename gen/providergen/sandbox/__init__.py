"""Objects on a real server, for `probe` and `verify`: creating them safely, and cleaning up."""
