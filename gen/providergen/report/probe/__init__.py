"""What `probe` prints."""
