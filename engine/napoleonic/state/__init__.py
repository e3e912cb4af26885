"""A battle as it stands: the position, what each side knows of it, the score, and saving it."""
