"""The format of a backup: a zip file with a manifest, a file of JSON lines for each table, and the uploads.

Rows are kept as the migrations named in the manifest left them, in terms that belong to no one database.
"""

from datetime import datetime
from typing import Any

import msgspec
from django.db.migrations.loader import MigrationLoader
from django.db.models import Field, Model

BACKUP_FORMAT = 1
MANIFEST = "manifest.json"
UPLOADS = "uploads/"

# A session's key is as good as a password, and everyone can sign in again.
_LEFT_OUT = {"sessions.session"}

Migration = tuple[str, str]


class Manifest(msgspec.Struct):
    format: int
    release: str
    made_at: datetime
    migrations: list[Migration]
    rows: dict[str, int]
    """How many each table has."""
    uploads: int

    def in_words(self) -> str:
        accounts, games = (self.rows.get(table, 0) for table in ("accounts.user", "games.game"))
        return f"{accounts:,} accounts, {games:,} games and {self.uploads:,} uploaded files"


def tables_after(migrations: list[Migration]) -> dict[str, type[Model]]:
    """The models as they were then, by label."""
    models = MigrationLoader(None).project_state(migrations).apps.get_models(include_auto_created=True)
    tables = {model._meta.label_lower: model for model in models if not model._meta.proxy}
    return {label: tables[label] for label in sorted(tables.keys() - _LEFT_OUT)}


def columns_of(model: type[Model]) -> "list[Field[Any, Any]]":
    return [field for field in model._meta.fields if field.concrete]


def table_file(label: str) -> str:
    return f"tables/{label}.jsonl"
