"""What happens by itself: rounds are planned, drawn and released, and matches opened and decided.

Nothing here checks a right. A service or a job does that, locks the event, and ends in `progress.advance`.
"""
