"""Writes Compose's .env and keys.env beside this file. It needs only Python's own library."""

import argparse
import base64
import json
import secrets
import sys
from pathlib import Path

PASSWORDS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "HELPER_AUTH_TOKEN", "BANDHU_METRICS_TOKEN")


def new_keys() -> dict[str, str]:
    return {"BANDHU_SECRET_KEY": secrets.token_urlsafe(48)} | {
        name: f"{secrets.token_hex(4)}:{base64.urlsafe_b64encode(secrets.token_bytes(32)).decode()}"
        for name in ("BANDHU_TEXT_KEYS", "BANDHU_VAULT_KEYS")
    }


def write_once(path: Path, variables: dict[str, str], preamble: str = "") -> None:
    try:
        path.touch(0o600, exist_ok=False)
    except FileExistsError:
        print(f"Kept {path}.")
        return
    lines = "".join(f"{name}={value}\n" for name, value in variables.items())
    path.write_text(preamble + lines, encoding="utf-8")
    print(f"Wrote {path}.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--json", action="store_true", help="only print new keys, for AWS")
    if parser.parse_args().json:
        json.dump(new_keys(), sys.stdout, indent=2)
        return
    here = Path(__file__).resolve().parent
    example = (here / "env.example").read_text(encoding="utf-8")
    write_once(here / ".env", {name: secrets.token_hex(24) for name in PASSWORDS}, example)
    write_once(here / "keys.env", new_keys())
    print("Fill in .env. Copy keys.env somewhere safe: without it no message can be read.")


if __name__ == "__main__":
    main()
