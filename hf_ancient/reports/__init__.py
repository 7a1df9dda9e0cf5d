"""Exports, and the HTML pages."""
