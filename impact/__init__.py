"""Energy, carbon and water of model calls and nodes."""
