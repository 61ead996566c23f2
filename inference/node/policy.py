"""When the node starts and stops. It is pure, so the controller and the simulator share it."""

from dataclasses import dataclass, replace
from typing import Literal

Mode = Literal["serverless", "self_hosted", "auto"]
Phase = Literal["off", "warming", "serving", "draining"]

MINUTE = 60
# The rate is taken over this long.
RATE_SECONDS = 15 * MINUTE
# The gap between these two, in rate and in time, is what stops it thrashing.
START_AT, START_AFTER = 1.5, 10 * MINUTE
STOP_AT, STOP_AFTER = 0.8, 30 * MINUTE
# With this many calls turned away by providers' limits, the break-even itself is enough.
PRESSED = 10
LONGEST_WARMING, REST_AFTER_FAILURE = 20 * MINUTE, 60 * MINUTE
# Calls routed just before the drain began need time to arrive.
SHORTEST_DRAIN, LONGEST_DRAIN = 30, 5 * MINUTE


@dataclass(frozen=True)
class Seen:
    now: float
    turns_an_hour: float
    break_even: float
    is_ready: bool = False
    in_flight: int = 0
    pressure: int = 0


@dataclass(frozen=True)
class State:
    phase: Phase = "off"
    since: float = 0
    busy_since: float | None = None
    quiet_since: float | None = None
    # When it was last stopped for never getting ready.
    failed_at: float | None = None


def advance(state: State, seen: Seen, mode: Mode) -> State:
    load, now = seen.turns_an_hour / seen.break_even, seen.now
    is_busy = load >= (1 if seen.pressure >= PRESSED else START_AT)
    state = replace(
        state,
        busy_since=_since(state.busy_since, now) if is_busy else None,
        quiet_since=_since(state.quiet_since, now) if load < STOP_AT else None,
    )
    if state.phase == "warming" and not seen.is_ready and now - state.since >= LONGEST_WARMING:
        return replace(state, phase="off", since=now, failed_at=now)
    phase = _next_phase(state, seen, mode)
    return state if phase == state.phase else replace(state, phase=phase, since=now)


def _next_phase(state: State, seen: Seen, mode: Mode) -> Phase:
    def has_lasted(since: float | None, seconds: float) -> bool:
        return since is not None and seen.now - since >= seconds

    should_start = mode == "self_hosted" or (
        mode == "auto" and has_lasted(state.busy_since, START_AFTER)
    )
    should_stop = mode == "serverless" or (
        mode == "auto" and has_lasted(state.quiet_since, STOP_AFTER)
    )
    if state.phase == "off":
        has_rested = state.failed_at is None or has_lasted(state.failed_at, REST_AFTER_FAILURE)
        return "warming" if should_start and has_rested else "off"
    if state.phase == "draining" and not should_start:
        is_drained = has_lasted(state.since, LONGEST_DRAIN if seen.in_flight else SHORTEST_DRAIN)
        return "off" if is_drained else "draining"
    if should_stop:
        return "draining"
    return "serving" if seen.is_ready else "warming"


def _since(earlier: float | None, now: float) -> float:
    return now if earlier is None else earlier
