"""The real settings, with a home of their own. conftest.py starts the servers on these ports."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from bandhu.stack import stores
from bandhu.stack.home import create_keys
from bandhu.stack.processes import free_port

for name in list(os.environ):
    if name.startswith("BANDHU_") and name not in {
        "BANDHU_CACHE",
        "BANDHU_CHROMIUM",
        "BANDHU_MODELS",
    }:
        del os.environ[name]

_home = Path(tempfile.mkdtemp(prefix="bandhu-test-")).resolve()
atexit.register(shutil.rmtree, _home, ignore_errors=True)
create_keys(_home)

STORE_PASSWORD = os.urandom(16).hex()
POSTGRES_PORT, REDIS_PORT = free_port(), free_port()
os.environ.update(
    BANDHU_HOME=str(_home),
    DATABASE_URL=stores.database_url(POSTGRES_PORT, STORE_PASSWORD),
    REDIS_URL=stores.redis_url(REDIS_PORT, STORE_PASSWORD),
)

from bandhu.settings import *  # noqa: E402, F403
