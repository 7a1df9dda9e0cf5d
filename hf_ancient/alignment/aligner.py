"""From two texts to their beads."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from ..errors import InputError
from ..text.reading import BlankedText, PlainText, read_layout
from ..text.sentences import sentence_bounds
from .anchors import cut_into_blocks
from .beads import Bead, Link
from .diagnosis import CONFIDENT, warn_of_fault
from .lattice import Lattice
from .layout import Layout, lay_out_sentences, lay_out_text
from .lcs import align_lcs
from .search import align_block
from .side import BREAK, build_side, comparison_codes
from .unpunctuated import chop, cut_long_runs

METHODS = ("default", "lcs")
MAX_CHARACTERS = 20_000_000
MAX_SENTENCES = 1_000_000
MAX_SENTENCE_CHARACTERS = 5000
_BLOCK = 1000

Text = str | Sequence[str]


def align(ancient: Text, modern: Text, method: str = "default") -> list[Bead]:
    """Align a Classical Chinese text with its modern translation.

    Each side is a string, or a list of sentences whose splitting is kept. Every character lies in
    exactly one bead. `method="lcs"` is the paper's aligner. Warns if the texts seem unrelated,
    swapped or the same.
    """
    beads = align_quietly(ancient, modern, method)
    warn_of_fault(beads)
    return beads


def align_quietly(ancient: Text, modern: Text, method: str = "default", use_model: bool = True) -> list[Bead]:
    check_method(method)
    check_size("ancient", ancient)
    check_size("modern", modern)
    (old, old_layout), (new, new_layout) = _lay_out(ancient, method), _lay_out(modern, method)
    return in_raw_texts(align_layouts(old_layout, new_layout, method, use_model), old, new)


def in_raw_texts(beads: list[Bead], ancient: PlainText, modern: PlainText) -> list[Bead]:
    """From beads of two plain texts, or of one, to beads of the user's own."""
    for side, plain in (("ancient", ancient), ("modern", modern)):
        if plain.text != plain.raw:
            spans = [getattr(bead, f"{side}_span") for bead in beads]
            bounds = sorted({0, len(plain.text), *(bound for span in spans for bound in span)})
            moved = dict(zip(bounds, plain.raw_bounds(bounds), strict=False))
            for bead, (start, end) in zip(beads, spans, strict=True):
                setattr(bead, f"{side}_span", (moved[start], moved[end]))
                setattr(bead, side, plain.raw[moved[start] : moved[end]])
    return beads


def align_layouts(old: Layout, new: Layout, method: str, use_model: bool = True) -> list[Bead]:
    for name, layout in (("ancient", old), ("modern", new)):
        _check_limit(name, len(layout.bounds) - 1, MAX_SENTENCES, "sentences")
    if method == "default":
        old, new = cut_long_runs(old, new, use_model)
        return _beads(old, new, *_search_past_quotations(old, new))
    old, new = chop(old, MAX_SENTENCE_CHARACTERS), chop(new, MAX_SENTENCE_CHARACTERS)
    pairs = align_lcs(*([sentence.strip() for sentence in side.sentences()] for side in (old, new)))
    return _beads(old, new, pairs, ([None] * len(old.bounds), [None] * len(new.bounds)))


def check_method(method: str) -> None:
    if method not in METHODS:
        raise InputError(f"there is no alignment method {method!r}; choose from {', '.join(METHODS)}")


def check_size(name: str, text: Text) -> None:
    if isinstance(text, str):
        _check_limit(name, len(text), MAX_CHARACTERS, "characters")
        _check_limit(name, max(map(text.count, "。？！")), MAX_SENTENCES, "sentences")
        return
    if (
        not isinstance(text, Collection)
        or isinstance(text, Mapping)
        or not all(issubclass(kind, str) for kind in set(map(type, text)))
    ):
        raise TypeError(f"the {name} text must be a string or a list of strings")
    _check_limit(name, len(text), MAX_SENTENCES, "sentences")
    _check_limit(name, sum(map(len, text)), MAX_CHARACTERS, "characters")
    _check_limit(name, max(map(len, text), default=0), MAX_SENTENCE_CHARACTERS, "characters in one sentence")


def _check_limit(name: str, size: int, limit: int, unit: str) -> None:
    if size > limit:
        raise InputError(f"the {name} text has {size:,} {unit} and the limit is {limit:,}; align it in parts")


def _lay_out(text: Text, method: str) -> tuple[PlainText, Layout]:
    plain: PlainText
    if isinstance(text, str):
        plain = read_layout(text)
        # Where there is nothing but markup, that must lie in a bead too.
        plain = plain if plain.text else PlainText(text)
        return plain, lay_out_text(plain.text) if method == "default" else Layout(
            plain.text, sentence_bounds(plain.text)
        )
    plain = BlankedText(text)
    sentences = [plain.text[start:end] for start, end in pairwise([0, *accumulate(map(len, text))])]
    if method == "default":
        return plain, lay_out_sentences(sentences)
    return plain, Layout(plain.text, [0, *accumulate(map(len, sentences))], presplit=True)


def _search_past_quotations(old: Layout, new: Layout) -> tuple[list[Link], list[list[float]]]:
    """Some translations print each sentence of the original before its rendering."""
    found = _search(old, new)
    if not _mostly_copied(old, new, found[0]):
        return found
    originals = set(map(_letters, old.sentences()))
    quoted = [index for index, sentence in enumerate(new.sentences()) if _letters(sentence) in originals]
    without = _search(old, replace(new, asides=sorted({*new.asides, *quoted})))
    paired = [sum(link[1] - link[0] for link in links if (link[4] or 0) >= CONFIDENT) for links, _ in (found, without)]
    return without if paired[1] >= 0.6 * paired[0] else found


def _letters(text: str) -> bytes:
    codes = comparison_codes(text)
    return codes[codes > BREAK].tobytes()


def _mostly_copied(old: Layout, new: Layout, links: list[Link]) -> bool:
    sample = links[:: 1 + len(links) // 4]
    texts = (
        (old.text[old.bounds[a] : old.bounds[b]], new.text[new.bounds[c] : new.bounds[d]]) for a, b, c, d, _ in sample
    )
    return 2 * sum(_letters(ancient) in _letters(modern) for ancient, modern in texts) >= len(sample) > 0


def _search(old: Layout, new: Layout) -> tuple[list[Link], list[list[float]]]:
    """The pairs, and for each side every sentence's chance of having no partner."""
    (ancient, rows), (modern, columns) = (
        build_side(side.sentences(), side.asides, side.headings) for side in (old, new)
    )
    unmatched = np.ones(len(old.bounds)), np.ones(len(new.bounds))
    links: list[Link] = []
    for (top, left), (bottom, right) in pairwise(cut_into_blocks(ancient, modern, _BLOCK)):
        if top == bottom or left == right:
            continue
        found, unmatched[0][rows[top:bottom]], unmatched[1][columns[left:right]] = align_block(
            Lattice(ancient.part(top, bottom), modern.part(left, right))
        )
        row, column = rows[top:bottom].tolist(), columns[left:right].tolist()
        links += [(row[a], row[b - 1] + 1, column[c], column[d - 1] + 1, chance) for a, b, c, d, chance in found]
    return links, [chances.tolist() for chances in unmatched]


def _beads(old: Layout, new: Layout, pairs: list[Link], unmatched: Sequence[Sequence[float | None]]) -> list[Bead]:
    """Add a bead for each sentence between the pairs, and fill in the text."""
    links: list[Link] = []
    row = column = 0
    height, width = len(old.bounds) - 1, len(new.bounds) - 1
    for pair in [*pairs, (height, height, width, width, None)]:
        top, bottom, left, right, _ = pair
        if top > row or left > column:
            links += [(k, k + 1, column, column, unmatched[0][k]) for k in range(row, top)]
            links += [(top, top, k, k + 1, unmatched[1][k]) for k in range(column, left)]
        links.append(pair)
        row, column = bottom, right
    rows, columns = old.bounds, new.bounds
    return [
        Bead(
            old.text[rows[top] : rows[bottom]],
            new.text[columns[left] : columns[right]],
            (top,) if bottom - top == 1 else tuple(range(top, bottom)),
            (left,) if right - left == 1 else tuple(range(left, right)),
            (rows[top], rows[bottom]),
            (columns[left], columns[right]),
            confidence,
        )
        for top, bottom, left, right, confidence in links[:-1]
    ]
