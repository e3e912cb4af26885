"""Making a backup while the site runs."""

import os
from importlib.metadata import version
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

import msgspec
from django.conf import settings
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model
from django.utils import timezone

from tournament.accounts.models import AuditEntry, User
from tournament.hosting.backups import archive
from tournament.hosting.snapshot import one_moment
from tournament.work.changes import Refused, change

_BACKED_UP = "site.backed-up"


def release() -> str:
    return version("struggle-of-nations")


def holds_a_club() -> bool:
    return User._meta.db_table in connection.introspection.table_names() and User.objects.exists()


def write_backup(target: IO[bytes]) -> archive.Manifest:
    with ZipFile(target, "w", ZIP_DEFLATED, strict_timestamps=False) as backup:
        with one_moment():
            made_at, migrations = timezone.now(), _applied_migrations()
            tables = archive.tables_after(migrations)
            rows = {label: _write_table(backup, label, model) for label, model in tables.items()}
        # A file is stored before its row, and never changed, so every row above finds its file here.
        uploads = _write_uploads(backup)
        manifest = archive.Manifest(archive.BACKUP_FORMAT, release(), made_at, migrations, rows, uploads)
        backup.writestr(archive.MANIFEST, msgspec.json.format(msgspec.json.encode(manifest)))
    return manifest


def save_backup(path: Path) -> archive.Manifest:
    """The file appears whole or not at all, and only its owner can read it."""
    if path.exists():
        raise Refused(f"{path} exists already. Name another file.")
    partial = path.with_name(f"{path.name}.{os.getpid()}.partial")
    partial.touch(mode=0o600)
    try:
        with partial.open("wb") as target:
            manifest = write_backup(target)
            target.flush()
            os.fsync(target.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    return manifest


def dated_path(folder: Path | None = None, name: str = "struggle") -> Path:
    if folder is None:
        folder = Path(settings.DATA_DIR) / "backups"
        folder.mkdir(parents=True, exist_ok=True)
    return folder / f"{name}-{timezone.now():%Y-%m-%d-%H%M%S}.zip"


@change()
def note_backup() -> None:
    AuditEntry.objects.create(action=_BACKED_UP, subject="site", text="A backup was made.")


def last_backup() -> AuditEntry | None:
    return AuditEntry.objects.filter(subject="site", action=_BACKED_UP).first()


def _applied_migrations() -> list[archive.Migration]:
    loader = MigrationLoader(connection)
    applied = sorted(loader.applied_migrations)
    if not applied:
        raise Refused(f"There is no club to back up. Is {settings.DATA_DIR} its data folder?")
    if unknown := [each for each in applied if each not in loader.graph.nodes]:
        raise Refused(f"A later release has used this database ({'.'.join(unknown[0])}). Back up with that.")
    return applied


def _write_table(backup: ZipFile, label: str, model: type[Model]) -> int:
    rows = model._base_manager.order_by("pk").values(*(each.attname for each in archive.columns_of(model)))
    count = 0
    with backup.open(archive.table_file(label), "w", force_zip64=True) as file:
        for row in rows.iterator(chunk_size=100):
            file.write(msgspec.json.encode(row) + b"\n")
            count += 1
    return count


def _write_uploads(backup: ZipFile) -> int:
    folder = Path(settings.MEDIA_ROOT)
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    for path in files:
        backup.write(path, archive.UPLOADS + path.relative_to(folder).as_posix())
    return len(files)
