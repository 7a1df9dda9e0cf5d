import json

import torch

from hf_ancient.backends.exporting import write_graphs
from hf_ancient.backends.loading import load_checkpoint
from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.engine.onnx_network import has_graphs
from hf_ancient.training.own_models import _compile_for_training
from hf_ancient.training.run_folder import HISTORY_NAME
from tools.ship_model import ship


def test_a_model_that_was_compiled_for_training_is_exported_with_its_own_weights(tmp_path):
    model, _ = load_checkpoint(SHIPPED_MODEL)
    _compile_for_training(model)
    write_graphs(model, tmp_path)
    assert has_graphs(tmp_path, model.config.to_dict())


def test_shipping_with_earlier_weights_gives_their_mean_and_says_so(tmp_path):
    model, tokenizer = load_checkpoint(SHIPPED_MODEL)
    name, weight = next((name, weight) for name, weight in model.named_parameters() if weight.dim() == 1)
    earlier = weight.detach().clone()
    weight.data += 1
    model.save_pretrained(tmp_path / "run")
    tokenizer.save_pretrained(tmp_path / "run")
    (tmp_path / "run" / HISTORY_NAME).write_text('[{"steps": 1}]')

    ship(tmp_path / "run", tmp_path / "shipped", earlier=SHIPPED_MODEL)

    shipped = load_checkpoint(tmp_path / "shipped")[0].get_parameter(name)
    assert torch.allclose(shipped, earlier + 0.5, atol=0.01)
    history = json.loads((tmp_path / "shipped" / HISTORY_NAME).read_text())
    assert history == [{"steps": 1, "averaged_with_earlier_weights": True}]
