from backoffice.admin import queue, staff

__all__ = ["queue", "staff"]
