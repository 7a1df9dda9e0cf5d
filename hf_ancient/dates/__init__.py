"""The calendar, eras and the running date of a text."""
