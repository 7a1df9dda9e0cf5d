"""The commands. Each imports its libraries only when it runs, so that `--help` and `align` start at once."""
