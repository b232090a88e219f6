"""Every output, from one Report."""
