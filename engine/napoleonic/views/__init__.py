"""What each viewer is shown, and told of each change."""
