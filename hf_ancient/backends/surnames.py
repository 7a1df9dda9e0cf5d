"""Taking out the surnames that a model guessed.

Histories call people by their given names, and translators add the surname from earlier in the chapter. A model
that sees one sentence learns to add one too, and 玄谟 becomes 李玄谟 though he was a 王. Models that read
terms have learnt not to guess, and go without this.
"""

import re
from collections.abc import Sequence
from typing import Any

import torch

from ..engine.running import Hypothesis
from ..text.languages import MODERN
from ..words.modern_words import is_surname_at, word_starts
from ..words.surnames import COMMON, COMPOUND
from .decoding import length_batches

_SURNAME = re.compile("|".join([*COMPOUND, f"[{COMMON}]"]))
_INITIALS = sorted({*COMMON, *(surname[0] for surname in COMPOUND)})
# A surname is a guess if it has less than this share of the probability of all surnames at its place. The 陈
# of 陈述 has nearly all of it, and so has the 韩 before 愈 if the model knows the man. Tuned on dev pairs.
_SURE_SHARE = 0.9


def _added_surnames(source: str, output: str) -> list[re.Match[str]]:
    """Those that the source lacks, that stand before one of its characters, and that are no part of a word."""
    added = [
        surname
        for surname in _SURNAME.finditer(output)
        if surname[0] not in source
        and (following := output[surname.end() : surname.end() + 1]).isalpha()
        and following in source
    ]
    words = word_starts(output) if added else {}
    return [surname for surname in added if is_surname_at(surname.start(), surname[0], words)]


@torch.inference_mode()
def drop_guessed_surnames(
    model: Any, tokenizer: Any, sources: Sequence[str], hypotheses: Sequence[Hypothesis]
) -> list[Hypothesis]:
    results = list(hypotheses)
    added = [_added_surnames(source, found.text) for source, found in zip(sources, hypotheses, strict=True)]
    doubtful = [index for index, found in enumerate(added) if found]
    rivals = [ids[0] for ids in tokenizer(_INITIALS, add_special_tokens=False)["input_ids"] if len(ids) == 1]
    for batch in length_batches([len(sources[index]) + len(hypotheses[index].text) for index in doubtful]):
        indices = [doubtful[place] for place in batch]
        inputs = tokenizer([sources[index] for index in indices], padding=True, return_tensors="pt").to(model.device)
        outputs = tokenizer([hypotheses[index].text for index in indices], padding=True, return_tensors="pt")
        ids = outputs["input_ids"].to(model.device)
        shifted = torch.nn.functional.pad(ids[:, :-1], (1, 0), value=model.config.start_token_id(MODERN))
        logits = model(**inputs, decoder_input_ids=shifted).logits
        shares = (logits.gather(2, ids[..., None])[..., 0] - logits[..., rivals].logsumexp(2)).exp()
        for row, index in enumerate(indices):
            text = hypotheses[index].text
            for surname in reversed(added[index]):
                if shares[row, outputs.char_to_token(row, surname.start())] < _SURE_SHARE:
                    text = text[: surname.start()] + text[surname.end() :]
            results[index] = hypotheses[index]._replace(text=text, others=())
    return results
