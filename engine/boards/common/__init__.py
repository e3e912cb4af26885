"""What the side games share. Every other module or package beside this one is a game."""
