"""What `init` prints and writes."""
