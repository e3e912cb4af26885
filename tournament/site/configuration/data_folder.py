"""The folder that holds the SQLite database, uploads, backups, and the site's settings and secret."""

import os
import secrets
from pathlib import Path

_SECRET_FILE = "secret-key"


def data_folder() -> Path:
    return Path(os.environ.get("STRUGGLE_DATA") or "data").expanduser().resolve()


def sqlite_file() -> Path:
    return data_folder() / "struggle.sqlite3"


def kept_secret() -> str:
    kept = data_folder() / _SECRET_FILE
    return kept.read_text().strip() if kept.is_file() else ""


def prepare_data_folder(needs_a_secret: bool = True) -> None:
    data_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
    if needs_a_secret and not kept_secret():
        write_private(data_folder() / _SECRET_FILE, secrets.token_urlsafe(50))


def write_private(path: Path, text: str) -> None:
    """Write a file whole or not at all, readable by its owner alone."""
    partial = path.with_name(f"{path.name}.{os.getpid()}")
    partial.touch(mode=0o600)
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)
