"""One function for each change that a person makes. Each locks the event, checks the right, and logs it."""
