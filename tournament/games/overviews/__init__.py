"""What changes nothing: a game's state and luck, a player's plans, agenda and calendar."""
