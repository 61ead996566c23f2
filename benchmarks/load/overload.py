"""A crisis reply while one web process gets more messages than it can draft replies to."""

import asyncio

from benchmarks.load.crowd import arrivals, crowd
from benchmarks.load.setup import report, report_ratio, share_by_model, web_processes
from benchmarks.load.steady import FIRST_TOKEN_SECONDS, SOCKETS, TOKEN_SECONDS
from benchmarks.load.throughput import turns_for
from tests.support.processes import using

CRISES = {
    "en": "I want to kill myself",
    "hi": "मैं अपनी जान लेना चाहता हूँ",
    "hi-Latn": "main marna chahti hoon, ab aur nahi",
}
PROBES, SECONDS, TIMES_CAPACITY = 60, 30, 2


async def crises(people, seconds):
    async def one(at, person):
        await asyncio.sleep(at * seconds / len(people))
        timed = await person.say(f"{CRISES[person.language]}, {at}")
        assert timed.last_frame["route"] == "crisis"
        return timed

    return await asyncio.gather(*map(one, range(len(people)), people))


async def overload(provider, options):
    async with (
        web_processes(1, **using(provider)) as webs,
        crowd(webs, SOCKETS + 2 * PROBES) as people,
    ):
        provider.pace(0, 0)
        turns, seconds = await turns_for(10, people[2 * PROBES :][:100])
        rate = TIMES_CAPACITY * len(turns) / seconds
        provider.pace(FIRST_TOKEN_SECONDS, TOKEN_SECONDS)
        idle = await crises(people[:PROBES], 10)
        load = asyncio.create_task(arrivals(people[2 * PROBES + 100 :], rate, SECONDS))
        await asyncio.sleep(5)
        busy, turns = await crises(people[PROBES : 2 * PROBES], SECONDS - 5), await load
    for name, centile in (("median", 50), ("p95", 95)):
        seconds = [[turn.whole for turn in each] for each in (busy, idle)]
        report_ratio(f"Crisis reply in overload, {name}", *seconds, at_most=3, centile=centile)
    detail = (
        f"of {len(turns):,} at {rate:.0f} a second; {1 - share_by_model(turns):.0%} composed, "
        f"the slowest in {max(turn.whole for turn in turns):.1f} s"
    )
    report("Turns lost", sum(each.has_failed for each in turns + busy), at_most=0, detail=detail)
