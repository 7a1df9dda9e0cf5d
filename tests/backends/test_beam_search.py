import pytest
import torch

from hf_ancient.backends.beam_search import Search, beam_search
from hf_ancient.translation.api import load_translator
from tests.samples import PAIRS


@pytest.mark.parametrize(
    "settings",
    [
        {"num_beams": 1, "encoder_repetition_penalty": 0.7},
        {"num_beams": 3, "length_penalty": 2.0, "early_stopping": True, "encoder_repetition_penalty": 0.7},
        {"num_beams": 4, "length_penalty": 0.2},
        {"num_beams": 2, "min_length": 14, "max_length": 18},
    ],
)
def test_it_finds_what_generate_does(settings):
    backend = load_translator().backend
    search = Search(**{"decoder_start_token_id": 3, "max_length": 60} | settings)
    inputs = backend.tokenizer([*dict(PAIRS), "王𠮷至。"], padding=True, return_tensors="pt")
    found = beam_search(backend.model, inputs["input_ids"], search)
    with torch.inference_mode():
        stock = backend.model.generate(**inputs, **vars(search))
    ours, theirs = ([outputs[0].ids for outputs in found], stock)
    assert backend.tokenizer.batch_decode(ours, True) == backend.tokenizer.batch_decode(theirs, True)
    assert {len(outputs) for outputs in found} == {search.num_beams}
