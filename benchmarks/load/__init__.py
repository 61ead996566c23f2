"""Real WebSockets on loopback, against a scripted provider. docs/benchmarks.md has the method."""

from benchmarks import scratch  # noqa: F401 (it sets Django up)
