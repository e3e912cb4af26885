"""Draws a sheet with matplotlib, which is slow to import. `layout` is the way in."""
