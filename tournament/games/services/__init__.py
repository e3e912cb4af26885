"""Every change to a game. Whatever makes the engine write an entry ends in `progress.save_play`."""
