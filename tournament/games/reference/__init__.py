"""What the site says about the built-in games: their list, the rulebook, and links to its rules."""
