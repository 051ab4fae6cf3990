"""The optional health and Prometheus endpoint."""

from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector

from bot.client.bot import Backbench

COUNTER_DESCRIPTIONS = {
    "interactions": "Interactions received.",
    "moves": "Moves made by human players.",
    "refusals": "Interactions rejected with a user error.",
    "errors": "Interactions that raised an unexpected error.",
    "answers_lost": "Interaction responses that could not be delivered.",
    "delivery_failures": "Requests to Discord that failed.",
    "letters_set_aside": "Messages that Discord rejected permanently.",
}


class MetricsCollector(Collector):
    """Export the counters and gauges of `bot` to Prometheus."""

    def __init__(self, bot: Backbench) -> None:
        self._bot = bot

    def collect(self) -> Iterator[Metric]:
        session_manager = self._bot.session_manager
        for name, description in COUNTER_DESCRIPTIONS.items():
            yield CounterMetricFamily(f"backbench_{name}", description, self._bot.counters[name])
        outbox_size = sum(len(runner.session.outbox) for runner in session_manager.iter_runners())
        yield GaugeMetricFamily("backbench_up", "Whether the clocks are running.", not self._bot.clock.pause_reasons)
        yield GaugeMetricFamily(
            "backbench_live_games", "Lobbies and games in play.", len(session_manager.list_live_runners(None))
        )
        yield GaugeMetricFamily("backbench_outbox", "Messages waiting to be sent.", outbox_size)


@asynccontextmanager
async def serve_health_endpoint(bot: Backbench, host: str, port: int) -> AsyncIterator[None]:
    """Serve `/health` and `/metrics` for `bot` on `host` and `port`, for the duration of the block."""
    registry = CollectorRegistry()
    registry.register(MetricsCollector(bot))
    ProcessCollector(registry=registry)

    async def get_health(request: web.Request) -> web.Response:
        pause_reasons = sorted(bot.clock.pause_reasons)
        return web.json_response(
            {"ok": not pause_reasons, "waiting_for": pause_reasons}, status=503 if pause_reasons else 200
        )

    async def get_metrics(request: web.Request) -> web.Response:
        return web.Response(body=generate_latest(registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/health", get_health), web.get("/metrics", get_metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        yield
    finally:
        await runner.cleanup()
