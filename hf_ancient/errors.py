"""The error that users can mend themselves."""


class InputError(ValueError):
    """Bad input. The message is one line that names the file or value, the cause and the remedy."""
