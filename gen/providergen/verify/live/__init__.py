"""The cycle against a real server, with the probe's caller, journal and rules."""
