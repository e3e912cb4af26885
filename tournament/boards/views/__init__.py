"""The side games' own pages: the list of games and their rules, and PDN files."""
