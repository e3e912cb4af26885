"""Backups: their format, saving one while the site runs, and restoring one into either database."""
