"""The GitHub Action: the runner's inputs, files and exit code around one pass."""
