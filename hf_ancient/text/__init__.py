"""Sentences, scripts and dates. Nothing here needs a model."""
