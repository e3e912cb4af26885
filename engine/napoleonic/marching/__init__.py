"""What a step costs, and which way units go. Worked out from one side's knowledge, with no dice."""
