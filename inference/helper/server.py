"""Runs the gRPC server and its side port until SIGINT or SIGTERM."""

import asyncio
import signal
import threading

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from inference.helper.health import SidePort
from inference.helper.options import Options
from inference.helper.service import Helper, services

SERVICE = "helper.HelperService"


async def serve(options: Options) -> None:
    host = "0.0.0.0" if options.helper_auth_token else "127.0.0.1"  # noqa: S104
    # By default gRPC would share a busy port, silently.
    server = grpc.aio.server(
        maximum_concurrent_rpcs=options.grpc_max_concurrent_rpcs, options=[("grpc.so_reuseport", 0)]
    )
    services.add_HelperServiceServicer_to_server(Helper(options), server)
    health_pb2_grpc.add_HealthServicer_to_server(status := health.aio.HealthServicer(), server)
    await status.set(SERVICE, health_pb2.HealthCheckResponse.SERVING)
    reflection.enable_server_reflection(
        [SERVICE, health.SERVICE_NAME, reflection.SERVICE_NAME], server
    )
    port, stopping = server.add_insecure_port(f"{host}:{options.grpc_port}"), asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(each, stopping.set)
    with SidePort(host, options) as side:
        await server.start()
        threading.Thread(target=side.serve_forever, daemon=True).start()
        probing = asyncio.create_task(side.keep_probing())
        print(
            f"Raw model access, with no safety pipeline. gRPC is on {host}:{port}, "
            f"and health on port {side.server_port}. "
            f"Providers: {', '.join(options.providers()) or 'none yet'}.",
            flush=True,
        )
        await stopping.wait()
        side.is_serving = False
        probing.cancel()
        await status.enter_graceful_shutdown()
        await server.stop(grace=options.request_budget_s)
        await asyncio.to_thread(side.shutdown)
