"""One script for each table in the docs. Run them as `python -m benchmarks.NAME DATA`."""
