"""The events' commands."""
