"""Filters for the events' templates."""
