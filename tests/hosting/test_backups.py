import json
import threading
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from tournament.accounts.models import User
from tournament.games.services.orders import play
from tournament.hosting.snapshot import one_moment

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def backup(checkers, alice, settings, tmp_path):
    play(alice, checkers, "11-15")
    (settings.MEDIA_ROOT / "save-files").mkdir(parents=True)
    (settings.MEDIA_ROOT / "save-files/one").write_bytes(b"\x00 a turn")
    call_command("backup", path := tmp_path / "club.zip")
    return path


def contents(path):
    with ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def altered(path, **changes):
    """A copy of the backup, with each named file passed through a function."""
    with ZipFile(copy := path.with_name("altered.zip"), "w") as archive:
        for name, content in contents(path).items():
            archive.writestr(name, changes.get(name, bytes)(content))
    return copy


def test_a_restore_must_be_asked_to_replace_a_club_and_then_brings_back_every_row(
    backup, make_user, checkers, bob, settings, tmp_path
):
    make_user("latecomer")
    (settings.MEDIA_ROOT / "late").touch()
    with pytest.raises(CommandError, match="--replace"):
        call_command("restore", backup)
    assert User.objects.count() == 3

    call_command("restore", backup, replace=True)
    call_command("backup", again := tmp_path / "again.zip")
    before, after = contents(backup), contents(again)
    assert before.keys() == after.keys()
    assert [name for name in before if before[name] != after[name]] == ["manifest.json"]
    (replaced,) = (tmp_path / "backups").iterdir()
    assert b"latecomer" in contents(replaced)["tables/accounts.user.jsonl"]
    assert play(bob, checkers, "22-18")["played"] == 1
    assert make_user("newcomer").pk > bob.pk


def test_a_backup_that_cannot_be_used_changes_nothing(backup, make_user, settings):
    make_user("latecomer")
    (cut := backup.with_name("cut.zip")).write_bytes(backup.read_bytes()[:-100])
    with pytest.raises(CommandError, match="not a whole backup"):
        call_command("restore", cut, replace=True)
    later = {"manifest.json": lambda text: json.dumps(json.loads(text) | {"migrations": [["games", "9999"]]})}
    with pytest.raises(CommandError, match="later release"):
        call_command("restore", altered(backup, **later), replace=True)
    with pytest.raises(CommandError, match=r"games\.seat has 0 rows of 2"):
        call_command("restore", altered(backup, **{"tables/games.seat.jsonl": lambda _: b""}), replace=True)
    assert User.objects.count() == 3
    assert (settings.MEDIA_ROOT / "save-files/one").exists()


def test_a_backup_is_private_holds_no_session_and_overwrites_nothing(backup, tmp_path):
    assert backup.stat().st_mode & 0o077 == 0
    assert not [name for name in contents(backup) if "session" in name]
    with pytest.raises(CommandError, match="exists already"):
        call_command("backup", backup)
    with pytest.raises(CommandError, match=r"Cannot use .*nowhere"):
        call_command("backup", tmp_path / "nowhere/club.zip")


def test_a_backup_sees_one_moment_and_holds_no_writer_up(alice, make_user):
    def sign_up():
        make_user("latecomer")
        connection.close()

    with one_moment():
        assert User.objects.count() == 1
        (writer := threading.Thread(target=sign_up)).start()
        writer.join()
        assert User.objects.count() == 1
    assert User.objects.count() == 2
