"""Checking terms, opening bids and putting both into words. Nothing here writes to the database."""
