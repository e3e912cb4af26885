"""Who may judge a case, what each person sees of it, and the log of looks through the fog."""
