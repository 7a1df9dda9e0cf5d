"""Cleaning pairs, varying them and making batches."""
