"""`bandhu helper`: raw model access over gRPC. It has no safety pipeline."""
