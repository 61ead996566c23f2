from argparse import ArgumentParser
from datetime import timedelta
from pathlib import Path
from typing import Any, get_args

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError
from django.template.loader import render_to_string
from django.utils import timezone

from backoffice.plane import costs
from inference.node import simulation
from inference.node.policy import Mode

WIDTH, HEIGHT = 672, 180
COLOURS = dict(zip(get_args(Mode), ("#d9972b", "#5b7fc7", "#2f8f7b"), strict=True))


class Command(BaseCommand):
    help = "Replay a week of arrivals through the node's policy, and plot each mode's cost."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--recorded", action="store_true", help="use last week's real turns")
        parser.add_argument("--plot", type=Path, default=Path("costs.svg"))

    def handle(self, *args: Any, **options: Any) -> None:
        break_even = (
            costs.break_even(timezone.now()) if options["recorded"] else costs.USUAL_BREAK_EVEN
        )
        weeks = (
            {"recorded": _last_week()}
            if options["recorded"]
            else {kind: simulation.made_up_week(kind, break_even) for kind in simulation.TRACES}
        )
        price, panels = settings.NODE.price_an_hour if settings.NODE else 1, []
        for at, (kind, arrivals) in enumerate(weeks.items()):
            runs = {mode: simulation.replay(arrivals, break_even, mode) for mode in COLOURS}
            totals = {mode: price * run.costs[-1] for mode, run in runs.items()}
            best = price * simulation.best_in_hindsight(arrivals, break_even)
            listed = ", ".join(f"{mode} {total:.1f}" for mode, total in totals.items())
            ratio = totals["auto"] / best if best else 1
            self.stdout.write(
                f"{kind}: {listed}, hindsight {best:.1f}; "
                f"auto is {ratio:.2f} times that, with {runs['auto'].starts} starts"
            )
            top = max(run.costs[-1] for run in runs.values())
            lines = [
                (mode, COLOURS[mode], f"{totals[mode]:.0f}", _points(run.costs, top))
                for mode, run in runs.items()
            ]
            panels.append({"title": kind, "top": at * (HEIGHT + 60), "lines": lines})
        try:
            options["plot"].write_text(
                render_to_string(
                    "backoffice/costs.svg",
                    {"panels": panels, "height": len(panels) * (HEIGHT + 60)},
                )
            )
        except OSError as error:
            raise CommandError(f"{options['plot']}: {error.strerror}.") from None
        self.stdout.write(f"The plot is in {options['plot']}.")


def _last_week() -> list[int]:
    start, arrivals = timezone.now() - timedelta(minutes=simulation.WEEK), [0] * simulation.WEEK
    for at in costs.turns_since(start).values_list("started_at", flat=True).iterator():
        arrivals[min((at - start) // timedelta(minutes=1), simulation.WEEK - 1)] += 1
    return arrivals


def _points(so_far: list[float], top: float) -> str:
    hourly = so_far[59::60]
    return " ".join(
        f"{WIDTH * at / len(hourly):.0f},{HEIGHT * (1 - cost / top):.1f}"
        for at, cost in enumerate(hourly)
    )
