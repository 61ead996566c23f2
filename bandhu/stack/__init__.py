"""Runs Bandhu and everything it needs on one machine that has only Python."""

import os

DATABASE_UNREACHABLE = os.EX_TEMPFAIL
# How long a web process that is told to stop may take over its turns in flight.
DRAIN_SECONDS = 15


class StackError(Exception):
    """Something the operator can put right. Its message is shown without a traceback."""
