"""How many turns a second a real node can take, before replies slow down or stop being its own."""

import os

from numpy import percentile

from benchmarks.load.crowd import arrivals, crowd
from benchmarks.load.setup import CORES, share_by_model, web_processes

SLOWER, BY_MODEL, STEP, MOST_A_SECOND = 2, 0.95, 1.5, 60


async def saturation(provider, options):
    """With no --node it tries the scripted provider, and so finds this machine's own limit."""
    provider.pace(0.8, 0.01)
    node = {"BANDHU_LLM_URL": options.node or provider.url, "BANDHU_LLM_MODEL": options.model}
    node["BANDHU_LLM_KEY"] = os.environ.get("NODE_KEY", "")
    held, rate, at_first = 0, options.first_rate, None
    async with web_processes(CORES, **node) as webs, crowd(webs, 1000) as people:
        while rate <= MOST_A_SECOND:
            turns = await arrivals(people, rate, options.seconds / 5)
            p95 = percentile([turn.first_sentence for turn in turns if turn.is_ordinary], 95)
            share, failed = share_by_model(turns), sum(turn.has_failed for turn in turns)
            print(
                f"{rate:.1f} a second: p95 {p95:.2f} s, {share:.0%} by the model, {failed} errors"
            )
            # The guardrail stops some of a real model's drafts at any rate.
            at_first = at_first or (p95, share)
            if failed or not share or p95 > SLOWER * at_first[0] or share < BY_MODEL * at_first[1]:
                break
            held, rate = rate, rate * STEP
    print(f"It held {held:.1f} turns a second.")
