from content.admin import audit, kinds

__all__ = ["audit", "kinds"]
