import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from tournament.hosting.backups.saving import dated_path, note_backup, save_backup, write_backup
from tournament.hosting.commands import HostCommand
from tournament.hosting.health import is_migrated


class Command(HostCommand):
    help = "Write the database and the uploads to one zip file. The site can go on running."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "target",
            nargs="?",
            type=Path,
            help="a new file, a folder, or - for standard output; the data folder's backups/ unless given",
        )

    def handle(self, *args: Any, target: Path | None, **options: Any) -> None:
        if target == Path("-"):
            self.stderr.write(f"Backed up {write_backup(sys.stdout.buffer).in_words()}.", style_func=str)
        else:
            path = dated_path(target) if target is None or target.is_dir() else target
            self.stdout.write(f"Backed up {save_backup(path).in_words()} to {path}")
        if is_migrated():
            note_backup()
