"""What is read and never changed: a game's state and luck, a player's agenda and calendar."""
