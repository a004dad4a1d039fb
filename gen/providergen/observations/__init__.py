"""What a server was seen to do: the file that `probe` and `observe` write."""
