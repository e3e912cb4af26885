"""The forms of the case pages. The ruling's is built from the remedies that fit the case."""
