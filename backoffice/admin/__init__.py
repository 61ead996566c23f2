from backoffice.admin import flags, runs, staff

__all__ = ["flags", "runs", "staff"]
