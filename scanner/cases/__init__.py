"""Store, generate, refresh and select Cases."""
