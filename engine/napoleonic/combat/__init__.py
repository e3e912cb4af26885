"""Fire and melee, their odds, and the retreats that follow."""
