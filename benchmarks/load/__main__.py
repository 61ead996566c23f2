import argparse
import asyncio
import resource

from threadpoolctl import threadpool_limits

from benchmarks import scratch
from benchmarks.load.growth import growth
from benchmarks.load.overload import overload
from benchmarks.load.provider import Provider
from benchmarks.load.saturation import saturation
from benchmarks.load.setup import missed
from benchmarks.load.steady import alone, steady
from benchmarks.load.throughput import throughput

# `growth` leaves the database large, so it comes last.
PARTS = {part.__name__: part for part in (alone, steady, throughput, overload, saturation, growth)}


async def run(options):
    chosen = options.parts or PARTS.keys() - {"saturation"}
    async with Provider().serving() as provider:
        for name in filter(chosen.__contains__, PARTS):
            await PARTS[name](provider, options)


def main():
    parser = argparse.ArgumentParser("python -m benchmarks.load")
    parser.add_argument("parts", nargs="*", help=f"of {', '.join(PARTS)}; all but saturation")
    parser.add_argument("--seconds", type=int, default=300, help="of steady load (default 300)")
    parser.add_argument("--node", help="for saturation: a URL ending in /v1, with NODE_KEY if any")
    parser.add_argument("--model", default="m", help="the node's model")
    parser.add_argument("--first-rate", type=float, default=0.5, help="turns a second to begin at")
    options = parser.parse_args()
    if unknown := {*options.parts} - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with scratch.installed(), threadpool_limits(1, "blas"):  # As in a web process.
        asyncio.run(run(options))
    return bool(missed)


raise SystemExit(main())
