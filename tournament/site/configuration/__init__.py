"""What a host decides: the data folder, its settings file, and the meaning of each setting."""
