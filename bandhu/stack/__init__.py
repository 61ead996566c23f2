"""Runs Bandhu and everything it needs on one machine that has only Python."""

import os

DATABASE_UNREACHABLE = os.EX_TEMPFAIL


class StackError(Exception):
    """Something the operator can put right. Its message is shown without a traceback."""
