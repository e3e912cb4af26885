"""What a ruling can order, and how each is carried out and undone."""
