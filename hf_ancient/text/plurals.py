"""Numbers of things, for messages."""


def counted(count: int, noun: str) -> str:
    """1 pair, 2 pairs."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
