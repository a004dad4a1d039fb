"""What `generate` prints and writes."""
