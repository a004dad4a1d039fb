"""What `explain` prints and writes."""
