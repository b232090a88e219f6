"""Stands between a started agent and its model: sees, replays, holds and plants."""
