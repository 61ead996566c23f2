"""The operator's own GPU: when it should run, and starting and stopping it."""
