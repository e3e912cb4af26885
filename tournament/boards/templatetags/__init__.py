"""Tags for the rules pages, and for a board drawn on any other page."""
