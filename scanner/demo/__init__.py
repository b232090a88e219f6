"""Bundled agents to try the product on."""
