"""The forms on which terms are proposed, signed and amended, and rule sets are kept."""
