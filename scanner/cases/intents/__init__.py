"""What a customer wants of a tool, read from its name and description."""
