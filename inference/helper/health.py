"""The HTTP side port: /health and /metrics."""

import asyncio
import json
import math
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from prometheus_client import CONTENT_TYPE_LATEST, generate_latest

from inference.attempts import Attempt
from inference.calls import ask
from inference.completions import Request
from inference.embedding import embed
from inference.encoder import encoder_is_installed
from inference.helper import metrics
from inference.helper.options import Options
from inference.node.machine import PROBE_SECONDS, health_of
from inference.providers import Provider, Role


class SidePort(ThreadingHTTPServer):
    daemon_threads = True

    def __init__(self, host: str, options: Options) -> None:
        super().__init__((host, options.health_port), _Handler)
        self.is_serving, self._options, self._loop = True, options, asyncio.get_running_loop()
        self._deep: dict[str, str] = {}
        self._reached: dict[str, bool] = {}
        self._checked_at, self._checking = -math.inf, threading.Lock()

    def report(self) -> dict[str, Any]:
        providers = self._options.providers()
        with self._checking, ThreadPoolExecutor() as threads:
            if time.monotonic() - self._checked_at >= self._options.health_cache_ttl_s:
                embeds = asyncio.run_coroutine_threadsafe(self._embeds(), self._loop)
                reached = (each.is_ready for each in threads.map(health_of, providers.values()))
                self._reached = dict(zip(providers, reached, strict=True)) | {
                    "embedding": embeds.result()
                }
                self._checked_at = time.monotonic()
        results = {name: "ok" if is_up else "down" for name, is_up in self._reached.items()}
        if self._options.names_its_own_models:
            results.setdefault("mistral", "skipped")
        has_adapter = any(self._reached.get(name) for name in providers)
        details = {
            "ok": "reachable",
            "down": "not reachable",
            "skipped": "MISTRAL_API_KEY is not set",
        }
        return {
            "status": "ok" if has_adapter and self.is_serving else "degraded",
            "grpc": "ok" if self.is_serving else "down",
            "adapters": "ok" if has_adapter else "down",
            "adapter_results": results,
            "adapter_details": {name: details[result] for name, result in results.items()},
            "loaded_adapters": list(providers),
            "deep_probe": "unknown"
            if not self._deep
            else "degraded"
            if "down" in self._deep.values()
            else "ok",
            "deep_probe_results": self._deep,
        }

    async def keep_probing(self) -> None:
        """Asks each provider for one token. The result never changes the status."""
        while True:
            await asyncio.sleep(self._options.health_deep_probe_interval_s)
            self._deep = {
                name: await _probe(each) for name, each in self._options.providers().items()
            }

    async def _embeds(self) -> bool:
        if not (embedder := self._options.embedder()):
            return encoder_is_installed()
        try:
            await asyncio.wait_for(embed(embedder, ["ping"], is_query=True), PROBE_SECONDS)
        except Exception:
            return False
        return True


async def _probe(provider: Provider) -> str:
    attempts: list[Attempt] = []
    await ask(
        [provider],
        Request(Role.EVALUATE, "", [("user", "ping")], 1),
        seconds=20,
        attempts=attempts,
        routed=False,
    )
    return "ok" if all(each.failure in {"", "cut_short"} for each in attempts) else "down"


class _Handler(BaseHTTPRequestHandler):
    server: SidePort
    timeout = 10

    def log_message(self, *_: object) -> None:
        pass

    def do_GET(self) -> None:
        path = self.path.partition("?")[0]
        if path == "/metrics":
            self._answer(200, CONTENT_TYPE_LATEST, generate_latest(metrics.REGISTRY))
        elif path == "/health":
            report = self.server.report()
            metrics.HEALTH_CHECKS.labels(report["status"]).inc()
            self._answer(
                200 if report["status"] == "ok" else 503,
                "application/json",
                json.dumps(report).encode(),
            )
        else:
            self.send_error(404)

    def _answer(self, status: int, content_type: str, body: bytes) -> None:
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body)
