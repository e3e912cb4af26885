"""The side games, played by light and dark on a board of squares. Each is found by its module's name."""
