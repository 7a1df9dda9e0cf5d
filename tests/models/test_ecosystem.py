"""What users of other sequence-to-sequence models expect of ours."""

import pytest
import torch
from transformers import DataCollatorForSeq2Seq

from hf_ancient import translate_document
from hf_ancient.backends.loading import load_checkpoint
from tests.samples import PAIRS, ROOT, TINY, write_pairs


@pytest.fixture(params=TINY)
def checkpoint(request):
    return load_checkpoint(ROOT / "tests/released/0.2.0" / request.param)


def batch(model, tokenizer, side="right"):
    tokenizer.padding_side = side
    return DataCollatorForSeq2Seq(tokenizer, model)([tokenizer(old, text_target=new) for old, new in PAIRS[:4]])


def test_padding_on_the_left_changes_nothing(checkpoint):
    model, _ = checkpoint
    right, left = batch(*checkpoint), batch(*checkpoint, "left")
    assert not left["attention_mask"][:, 0].all() and (left["labels"][:, 0] == -100).any()
    assert model(**left).loss.item() == pytest.approx(model(**right).loss.item(), rel=1e-5)
    ours, theirs = (
        model.generate(each["input_ids"], attention_mask=each["attention_mask"], max_length=9) for each in (left, right)
    )
    assert torch.equal(ours, theirs)


def test_embeddings_can_stand_for_the_ids(checkpoint):
    model, inputs = checkpoint[0], dict(batch(*checkpoint))
    wanted, ids = model(**inputs).logits, inputs.pop("input_ids")
    embedded = model.get_input_embeddings()(ids).detach().requires_grad_()
    found = model(inputs_embeds=embedded, **inputs)
    found.loss.backward()
    assert torch.allclose(found.logits, wanted, atol=1e-4) and embedded.grad.any()
    options = {"attention_mask": inputs["attention_mask"], "max_length": 6}
    assert torch.equal(model.generate(inputs_embeds=embedded, **options), model.generate(ids, **options))


@pytest.mark.parametrize("architecture", ["copy-lstm", "char-lstm"])
def test_the_manuals_new_lstm_trains_and_translates(architecture, tmp_path, monkeypatch):
    manual = (ROOT / "docs/training.md").read_text("utf-8").partition("## A new LSTM")[2]
    monkeypatch.chdir(tmp_path)
    write_pairs(tmp_path / "pairs.jsonl", PAIRS)
    exec(manual.partition("```python")[2].partition("```")[0].replace("copy-lstm", architecture), {})
    assert load_checkpoint(tmp_path / "new-lstm")[0].config.model_type == architecture
    assert translate_document("王至。", model="new-lstm")[0].confidence > 0


def test_hidden_states(checkpoint):
    model, inputs = checkpoint[0], batch(*checkpoint)
    assert model(**inputs).encoder_hidden_states is None
    found = model(**inputs, output_hidden_states=True)
    assert found.encoder_hidden_states[-1] is found.encoder_last_hidden_state
    for states, ids in ((found.encoder_hidden_states, "input_ids"), (found.decoder_hidden_states, "labels")):
        assert len(states) >= 2 and all(each.shape[:2] == inputs[ids].shape for each in states)
