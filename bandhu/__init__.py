"""Bandhu's settings, entry points and local stack."""
