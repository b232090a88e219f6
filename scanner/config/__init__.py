"""One schema for the config file, the flags and the Action's inputs."""
