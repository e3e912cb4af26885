"""Orders: how they are written, judged and played. `adjudication` is the way in."""
