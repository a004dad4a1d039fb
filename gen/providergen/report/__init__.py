"""What providergen found, as text for people."""
