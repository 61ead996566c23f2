"""Steering between serverless providers and the operator's own node."""
