"""Panels, results and clocks, for templates."""
