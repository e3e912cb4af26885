"""What wears an army down and keeps it going: losses, morale, command, supply and arrivals."""
