"""Read tools, prompts and agents from Python without running it."""
