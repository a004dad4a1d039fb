"""An API on loopback that does what the spec, the wire settings and the observations say."""
