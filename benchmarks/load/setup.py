"""What the parts share: web processes, and a way to print a figure beside its target."""

import asyncio
import os
from contextlib import ExitStack, asynccontextmanager

from numpy import percentile

from tests.support.processes import Web

UNLIMITED = {"BANDHU_RATE_PERSON": "100000/m", "BANDHU_RATE_ADDRESS": "1000000/m"}
CORES = len(os.sched_getaffinity(0))
missed = []


@asynccontextmanager
async def web_processes(count, **variables):
    with ExitStack() as running:
        webs = [running.enter_context(Web(**UNLIMITED | variables)) for _ in range(count)]
        yield [await asyncio.to_thread(web.wait) for web in webs]


def report(name, value, *, at_most=None, at_least=None, detail=""):
    is_met = value <= at_most if at_least is None else value >= at_least
    target = f"at most {at_most}" if at_least is None else f"at least {at_least}"
    missed.extend([] if is_met else [name])
    print(f"{name}: {value:.4g} ({target}{'' if is_met else ', MISSED'}) {detail}", flush=True)


def report_ratio(name, seconds, baseline, *, at_most, centile=50):
    ours, theirs = percentile(seconds, centile), percentile(baseline, centile)
    detail = f"{1000 * ours:.0f} ms over {1000 * theirs:.0f} ms, of {len(seconds):,}"
    report(name, ours / theirs, at_most=at_most, detail=detail)


def share_by_model(turns):
    ordinary = [turn for turn in turns if turn.is_ordinary]
    return sum(turn.is_by_model for turn in ordinary) / len(ordinary)
