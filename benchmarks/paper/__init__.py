"""The first paper's translation experiments, one module a table."""
