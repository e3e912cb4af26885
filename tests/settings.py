"""The site's settings, with nothing kept and no service needed. DATABASE_URL chooses PostgreSQL."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="struggle-tests-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ.update(
    STRUGGLE_DATA=_folder,
    STRUGGLE_SECRET_KEY="for tests only, and as long as a real one",
    REDIS_URL="",
    EMAIL_URL="",
)
os.environ.pop("STRUGGLE_URL", None)

from tournament.site.settings import *  # noqa: E402, F403
from tournament.site.settings import DATABASES  # noqa: E402

DATABASES["default"]["CONN_MAX_AGE"] = 0
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, not memory, so that threads meet the locking that they meet in production.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
    DATABASES["default"]["OPTIONS"]["init_command"] += "; PRAGMA synchronous=OFF"

API_REQUESTS_PER_MINUTE = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True  # Spares each test client a scan of the static files.
