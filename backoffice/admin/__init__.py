from backoffice.admin import queue, runs, staff

__all__ = ["queue", "runs", "staff"]
