"""The totals as pages show them."""

from datetime import date, timedelta
from decimal import Decimal

from impact.models import Total

MONTHS = 12


def recent_totals(today: date) -> list[Total]:
    """Newest first. Measured, estimated and idle are separate rows, and stay so."""
    since = today.replace(day=1) - timedelta(days=31 * (MONTHS - 1))
    return list(Total.objects.filter(month__gte=since).order_by("-month", "provider", "method"))


def rounded(amount: float) -> Decimal:
    """To two figures, which is all that is known, and too coarse to show one person's chat."""
    return Decimal(format(Decimal(f"{amount:.2g}"), "f"))
