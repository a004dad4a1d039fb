"""What `lint` prints and writes."""
