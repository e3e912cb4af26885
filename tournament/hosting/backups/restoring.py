"""Restoring a backup, from this release or an earlier one, into SQLite or PostgreSQL.

The tables are built as the backup's migrations left them, filled, and then migrated to today.
That is one transaction, so a restore that fails has changed nothing.
"""

import shutil
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import BadZipFile, ZipFile

import msgspec
from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

from tournament.hosting.backups import archive
from tournament.hosting.backups.saving import dated_path, holds_a_club, save_backup
from tournament.hosting.commands import first_line
from tournament.work.changes import Refused, change

_DAMAGE = (BadZipFile, zlib.error, EOFError, KeyError, msgspec.DecodeError, ValidationError, IntegrityError)
_ROWS_AT_ONCE = 100


class Restored(msgspec.Struct):
    manifest: archive.Manifest
    replaced: Path | None
    """A backup of the club that was here before."""


def restore_backup(source: IO[bytes], replace: bool = False) -> Restored:
    try:
        with ZipFile(source) as backup:
            manifest = _manifest_of(backup)
            replaced = _keep_what_is_here(replace)
            with _uploads_from(backup, manifest), connection.constraint_checks_disabled(), change():
                _drop_tables()
                _load_tables(backup, manifest)
                call_command("migrate", verbosity=0, skip_checks=True)
    except _DAMAGE as fault:
        raise Refused(f"That is not a whole backup ({first_line(fault)}). Nothing was changed.") from None
    finally:
        ContentType.objects.clear_cache()
    return Restored(manifest, replaced)


def _manifest_of(backup: ZipFile) -> archive.Manifest:
    manifest = msgspec.json.decode(backup.read(archive.MANIFEST), type=archive.Manifest)
    known = MigrationLoader(None).graph.nodes
    if manifest.format > archive.BACKUP_FORMAT or any(each not in known for each in manifest.migrations):
        raise Refused(f"That backup is from a later release, {manifest.release}. Upgrade to restore it.")
    return manifest


def _keep_what_is_here(replace: bool) -> Path | None:
    has_club = holds_a_club()
    if not replace and (has_club or any(path.is_file() for path in Path(settings.MEDIA_ROOT).rglob("*"))):
        raise Refused("There is a club here already. Add --replace to overwrite it, or restore elsewhere.")
    if not has_club:
        return None
    save_backup(kept := dated_path(name="replaced"))
    return kept


@contextmanager
def _uploads_from(backup: ZipFile, manifest: archive.Manifest) -> Iterator[None]:
    """Unpacks them to one side, and puts them in place only if the block succeeds."""
    uploads = Path(settings.MEDIA_ROOT)
    files = [each for each in backup.infolist() if each.filename.startswith(archive.UPLOADS)]
    if sum(not each.is_dir() for each in files) != manifest.uploads:
        raise BadZipFile("uploaded files are missing")
    with tempfile.TemporaryDirectory(dir=uploads.parent, prefix="restoring-") as aside:
        unpacked = Path(aside) / archive.UPLOADS
        unpacked.mkdir()
        backup.extractall(aside, files)
        yield
        uploads.mkdir(exist_ok=True)
        for former in list(uploads.iterdir()):
            shutil.move(former, Path(aside) / f"former-{former.name}")
        for each in list(unpacked.iterdir()):
            shutil.move(each, uploads)


def _drop_tables() -> None:
    """Only the site's own, should it share a database."""
    loader = MigrationLoader(connection)
    applied = [each for each in loader.applied_migrations if each in loader.graph.nodes]
    models = loader.project_state(applied).apps.get_models(include_auto_created=True)
    ours = {model._meta.db_table for model in models} | {MigrationRecorder.Migration._meta.db_table}
    with connection.cursor() as cursor:
        for table in ours & set(connection.introspection.table_names()):
            cascade = " CASCADE" if connection.vendor == "postgresql" else ""
            cursor.execute(f"DROP TABLE {connection.ops.quote_name(table)}{cascade}")


def _load_tables(backup: ZipFile, manifest: archive.Manifest) -> None:
    executor = MigrationExecutor(connection)
    applied = set(manifest.migrations)
    latest = [each for each in applied if not executor.loader.graph.node_map[each].children & applied]
    executor.migrate(latest)
    if connection.vendor == "postgresql":
        _run(["SET CONSTRAINTS ALL DEFERRED"])  # Migrations leave some immediate, and rows come in any order.
    tables = archive.tables_after(manifest.migrations)
    # Whatever rows the migrations have just made are in the backup too.
    names = [model._meta.db_table for model in tables.values()]
    _run(connection.ops.sql_flush(no_style(), names, allow_cascade=True))
    for label, model in tables.items():
        try:
            count = _load_table(backup, label, model)
        except DataError as fault:
            why = first_line(fault)
            raise Refused(
                f"This database cannot hold a row of {label} ({why}). Nothing was changed."
            ) from None
        if count != manifest.rows[label]:
            raise BadZipFile(f"{label} has {count} rows of {manifest.rows[label]}")
    _run(connection.ops.sequence_reset_sql(no_style(), list(tables.values())))
    connection.check_constraints()


def _load_table(backup: ZipFile, label: str, model: type[Model]) -> int:
    """In plain SQL, since saving a model would stamp it with the time now."""
    columns, quoted = archive.columns_of(model), connection.ops.quote_name
    names = ", ".join(quoted(each.column or "") for each in columns)
    insert = (
        f"INSERT INTO {quoted(model._meta.db_table)} ({names}) VALUES ({', '.join(['%s'] * len(columns))})"
    )

    def values(line: bytes) -> list[Any]:
        row = msgspec.json.decode(line, type=dict[str, Any])
        return [each.get_db_prep_save(each.to_python(row[each.attname]), connection) for each in columns]

    count = 0
    with backup.open(archive.table_file(label)) as lines, connection.cursor() as cursor:
        while rows := [values(line) for line in islice(lines, _ROWS_AT_ONCE)]:
            cursor.executemany(insert, rows)
            count += len(rows)
    return count


def _run(statements: list[str]) -> None:
    with connection.cursor() as cursor:
        for statement in statements:
            cursor.execute(statement)
