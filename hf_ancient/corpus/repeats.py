"""Keeping a pair from standing in two splits or, on request, twice at all."""

from collections.abc import Callable, Iterable, Mapping, Sequence

# The first keeps a pair, so that new training documents never change a test set.
_PRECEDENCE = ("test", "validation", "train")
IN_ANOTHER_SPLIT, DUPLICATE = "pairs that a held-out split has", "duplicate pairs"


class Repeats:
    """`keys` gives a key for each row of a shard. Without `dedupe`, no training shard need be aligned yet."""

    def __init__(self, shards: Mapping[str, Sequence[str]], keys: Callable[[str], Iterable[int]], dedupe: bool) -> None:
        self._splits = {shard: split for split, files in shards.items() for shard in files}
        self._duplicates: set[tuple[str, int]] = set()
        homes: dict[int, str] = {}
        for split in _PRECEDENCE if dedupe else _PRECEDENCE[:-1]:
            for shard in shards.get(split, ()):
                for index, key in enumerate(keys(shard)):
                    if dedupe and key in homes:
                        self._duplicates.add((shard, index))
                    homes.setdefault(key, split)
        self._held_out = {key: split for key, split in homes.items() if split != "train"}

    def reason_to_drop(self, shard: str, index: int, key: int) -> str | None:
        if self._held_out.get(key, self._splits[shard]) != self._splits[shard]:
            return IN_ANOTHER_SPLIT
        return DUPLICATE if (shard, index) in self._duplicates else None
