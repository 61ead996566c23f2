"""Backups, and restoring one without bringing back what people have taken back since."""


class BackupError(Exception):
    """Its message is for the operator."""
