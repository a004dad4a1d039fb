"""What `observe` prints and writes."""
