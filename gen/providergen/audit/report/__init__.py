"""What `audit` prints and writes."""
