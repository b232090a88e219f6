"""What `init` and `doctor` can tell from the files of a project, and how they write settings."""
