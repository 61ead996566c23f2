"""What Bandhu says and listens for, and the releases that put it live."""
