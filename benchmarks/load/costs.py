"""What a turn uses up. The capacity table in docs/operations.md is worked out from these."""

import psutil
from django.db import connection


def spent_so_far(provider, webs):
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_database_size(current_database()), pg_backend_pid()")
        size, backend = cursor.fetchone()
    postgres = psutil.Process(backend).parent()
    return {
        "ms in web processes": _milliseconds(psutil.Process(web.running.pid) for web in webs),
        "ms in PostgreSQL": _milliseconds([postgres, *postgres.children()]),
        "kB stored": size / 1000,
        "calls": provider.calls,
        "characters of prompt": provider.characters,
    }


def print_costs(before, after, turns):
    costs = (f"{(after[name] - before[name]) / turns:.4g} {name}" for name in before)
    print(f"A turn costs {', '.join(costs)}", flush=True)


def _milliseconds(processes):
    """Of processor time: user and system, with that of children that have ended."""
    return 1000 * sum(sum(each.cpu_times()[:4]) for each in processes)
