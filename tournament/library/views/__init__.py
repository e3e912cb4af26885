"""The library's pages: bringing a scenario in, keeping it, and editing it."""
