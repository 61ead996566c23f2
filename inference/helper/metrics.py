from collections.abc import Iterable

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram

from inference.attempts import Attempt

REGISTRY = CollectorRegistry()

_CALLS = Counter("llm_requests", "Calls to a provider", ["provider"], registry=REGISTRY)
_ERRORS = Counter("llm_errors", "Failed calls", ["provider", "error_type"], registry=REGISTRY)
_TOKENS = Counter("llm_tokens", "Tokens", ["provider", "direction"], registry=REGISTRY)
_CALL_SECONDS = Histogram(
    "llm_request_duration_seconds", "A call's time", ["provider"], registry=REGISTRY
)
RPCS = Counter("grpc_requests", "RPCs", ["method", "status"], registry=REGISTRY)
RPC_SECONDS = Histogram(
    "grpc_request_duration_seconds", "An RPC's time", ["method"], registry=REGISTRY
)
AUTH_ERRORS = Counter("auth_errors", "RPCs with a wrong token", registry=REGISTRY)
HEALTH_CHECKS = Counter("health_check", "Health checks", ["status"], registry=REGISTRY)
ACTIVE = Gauge("active_requests", "RPCs under way", registry=REGISTRY)


def count_attempts(attempts: Iterable[Attempt]) -> None:
    for each in attempts:
        _CALLS.labels(each.provider).inc()
        _TOKENS.labels(each.provider, "input").inc(each.input_tokens or 0)
        _TOKENS.labels(each.provider, "output").inc(each.output_tokens or 0)
        if each.failure:
            _ERRORS.labels(each.provider, each.failure).inc()
        if each.ended_at:
            _CALL_SECONDS.labels(each.provider).observe(each.seconds)
