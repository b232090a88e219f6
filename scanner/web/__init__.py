"""The web UI and its JSON API, on the same pipeline as the command line."""
