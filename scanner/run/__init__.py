"""Hold the conversations and check them."""
