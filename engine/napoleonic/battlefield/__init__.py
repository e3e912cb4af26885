"""What a battle is fought on and with: the ground, units, the figures of the rules, and scenario files."""
