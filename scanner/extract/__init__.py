"""Revisions to Contracts, without running their code."""
