"""Coverage, comparison with the base, and the verdict."""
