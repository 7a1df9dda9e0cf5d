"""Tracing a `copy-transformer` into the graphs that engine/onnx_network.py runs."""

import copy
import io
import warnings
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnx import helper, numpy_helper
from torch import Tensor, nn

from ..engine.onnx_network import CONTENTS, DECODER, ENCODER, shape_of
from ..models import CopyTransformerForConditionalGeneration
from ..models.modeling_translator import DecoderCache, EncodedSource
from ..models.transformer_layers import NORM_EPSILON, KeysAndValues
from ..storage.stored import write_json
from .torch_network import next_tokens, same_tokens

Tensors = dict[str, Tensor]
_OPSET = 17
# The sizes of the example that is traced. They are odd primes, so that no layer has them.
_SENTENCES, _BEAMS, _LENGTH, _PAST = 13, 11, 17, 19
_FREE_SIZES = {_SENTENCES: "sentences", _BEAMS: "beams", _SENTENCES * _BEAMS: "rows", _LENGTH: "source", _PAST: "past"}


def _encode(model: CopyTransformerForConditionalGeneration, inputs: Tensors) -> Tensors:
    source, cache = model.encoder(inputs["ids"]), DecoderCache()
    model.start_decoding(source, cache)
    shared = {**cache.per_source, **source, "same": same_tokens(inputs["ids"])}
    # ONNX Runtime multiplies by keys faster if they are turned already.
    outputs = {f"source.{name}": value.transpose(2, 3) if "keys" in name else value for name, value in shared.items()}
    outputs |= {f"beam.{name}": value for name, value in cache.per_beam.items()}
    if model.config.punctuation_marks:
        outputs["marks"] = model.punctuation(source.last_hidden_state).softmax(-1)
    return outputs


def _step(model: CopyTransformerForConditionalGeneration, inputs: Tensors) -> Tensors:
    shared, own = (
        {name.removeprefix(kind): value for name, value in inputs.items() if name.startswith(kind)}
        for kind in ("source.", "beam.")
    )
    shared = {name: value.transpose(2, 3) if "keys" in name else value for name, value in shared.items()}
    source = EncodedSource(shared["last_hidden_state"], shared["source_ids"], shared["source_mask"])
    cache = DecoderCache(dict(own), shared, inputs["length"])  # type: ignore[arg-type]

    def recall(layer: int, query: Tensor, key: Tensor, value: Tensor) -> tuple[Tensor, KeysAndValues]:
        """Attention to the past and to the newest token apart, as joining them would copy the whole past."""
        query, key, beams = query * model.encoder.head_size**-0.5, key.transpose(2, 3), query.shape[2]
        scores = [query @ inputs[f"past.keys{layer}"] + inputs["unseen"], query @ key + inputs["one_each"]]
        weights = torch.cat(scores, -1).softmax(-1)
        mixed = weights[..., :-beams] @ inputs[f"past.values{layer}"] + weights[..., -beams:] @ value
        return mixed.transpose(1, 2).flatten(2), (key, value)

    prediction, newest = model.run_decoder(inputs["tokens"].reshape(-1, 1), source, cache, recall)
    chances, others = next_tokens(prediction, shared["source_ids"], shared["same"], inputs["count"])
    outputs = {"chances": chances, "others": others}
    outputs |= {f"next.beam.{name}": value for name, value in cache.per_beam.items() if value is not own[name]}
    for layer, (keys, values) in enumerate(newest):
        outputs |= {f"next.past.keys{layer}": keys, f"next.past.values{layer}": values}
    return outputs


class _Traced(nn.Module):
    def __init__(self, model: nn.Module, job: Callable[[Tensors], Tensors], names: Sequence[str]) -> None:
        super().__init__()
        self.model, self._job, self._names = model, job, names

    def forward(self, *inputs: Tensor) -> tuple[Tensor, ...]:
        return tuple(self._job(dict(zip(self._names, inputs, strict=True))).values())


class _PlainNorm(nn.Module):
    """The exporter lacks `rms_norm`. ONNX Runtime fuses these steps again."""

    def __init__(self, norm: nn.RMSNorm) -> None:
        super().__init__()
        self.weight, self._epsilon = norm.weight, NORM_EPSILON

    def forward(self, states: Tensor) -> Tensor:
        return states / (states.pow(2).mean(-1, keepdim=True) + self._epsilon).sqrt() * self.weight


def _trace(model: nn.Module, job: Callable[[Tensors], Tensors], inputs: Tensors) -> onnx.ModelProto:
    """With the weights among its inputs. The newer exporter takes many times as long, after every training run."""
    file = io.BytesIO()
    free = {
        name: {axis: _FREE_SIZES[size] for axis, size in enumerate(value.shape) if size in _FREE_SIZES}
        for name, value in inputs.items()
    }
    with warnings.catch_warnings(action="ignore"):
        torch.onnx.export(
            _Traced(model, job, list(inputs)).eval(),
            tuple(inputs.values()),
            file,  # type: ignore[arg-type]
            input_names=list(inputs),
            output_names=list(job(inputs)),
            dynamic_axes=free,
            dynamo=False,
            opset_version=_OPSET,
            export_params=False,
            do_constant_folding=False,
        )
    return onnx.load_from_string(file.getvalue())


def _int8_product(states: str, weight: str, result: str, is_signed: bool) -> list[onnx.NodeProto]:
    """Each row has a scale of its own, so that its result doesn't depend on the others."""
    # Squares can't be negative, and so have twice as many levels.
    step, zero = ("int8:signed_step", "int8:signed_zero") if is_signed else ("int8:step", "int8:zero")
    steps: list[tuple[str, list[str], str, dict[str, Any]]] = [
        *([("Abs", [states], "size", {})] if is_signed else []),
        ("ReduceMax", ["size" if is_signed else states], "largest", {"axes": [-1]}),
        ("Max", ["largest", "int8:tiny"], "scale", {}),
        ("Div", ["int8:one", "scale"], "inverse", {}),
        ("Mul", [states, "inverse"], "unit", {}),
        ("QuantizeLinear", ["unit", step, zero], "bytes", {}),
        (
            "MatMulIntegerToFloat",
            ["bytes", f"{weight}:int8", step, f"{weight}:scales", zero],
            "product",
            {"domain": "com.microsoft"},
        ),
        ("Mul", ["product", "scale"], "result", {}),
    ]
    names = {output: f"{result}:{output}" for _, _, output, _ in steps} | {"result": result}
    return [
        helper.make_node(kind, [names.get(name, name) for name in inputs], [names[output]], **settings)
        for kind, inputs, output, settings in steps
    ]


def _left_out(name: str, kind: int, shape: Sequence[int]) -> onnx.TensorProto:
    tensor = onnx.TensorProto(name=name, data_type=kind, dims=shape, data_location=onnx.TensorProto.EXTERNAL)
    tensor.external_data.add(key="location", value="model.safetensors")
    return tensor


def _with_int8_weights(traced: onnx.ModelProto, model: CopyTransformerForConditionalGeneration) -> dict[str, object]:
    """Make each product with a weight an int8 one, and return which weights the graph must be given."""
    graph, weights = traced.graph, {f"model.{name}": tuple(each.shape) for name, each in model.named_parameters()}
    # What stands for a weight matrix, or for the embeddings' first rows, with its number of rows.
    origins = {name: (name.removeprefix("model."), shape[0]) for name, shape in weights.items() if len(shape) == 2}
    squares = {node.output[0] for node in graph.node if node.op_type == "Mul" and node.input[0] == node.input[1]}
    turned, matrices, nodes = {}, {}, []
    for node in graph.node:
        if node.op_type == "Slice" and node.input[0] == "model.encoder.embedding.weight":
            origins[node.output[0]] = "encoder.embedding.weight", len(model.generator_bias)
        elif node.op_type == "Transpose" and node.input[0] in origins:
            turned[node.output[0]] = origins[node.input[0]]
        elif node.op_type == "MatMul" and node.input[1] in turned:
            name, matrices[name] = turned[node.input[1]]
            nodes += _int8_product(node.input[0], name, node.output[0], node.input[0] not in squares)
        else:
            node.name = ""
            node.input[:] = [name.removeprefix("model.") for name in node.input]
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    floats = [name.removeprefix("model.") for name in weights if name.removeprefix("model.") in used]
    inputs = [each for each in graph.input if each.name not in weights]
    constants = {"tiny": np.float32(1e-12), "one": np.float32(1), "step": np.float32(1 / 255), "zero": np.uint8(0)}
    constants |= {"signed_step": np.float32(1 / 127), "signed_zero": np.uint8(128)}
    tensors = [numpy_helper.from_array(np.array(value), f"int8:{name}") for name, value in constants.items()]
    tensors += [_left_out(name, onnx.TensorProto.FLOAT, weights[f"model.{name}"]) for name in floats]
    for name, rows in matrices.items():
        tensors.append(_left_out(f"{name}:int8", onnx.TensorProto.INT8, (weights[f"model.{name}"][1], rows)))
        tensors.append(_left_out(f"{name}:scales", onnx.TensorProto.FLOAT, (rows,)))
    for output in graph.output:
        output.type.tensor_type.ClearField("shape")
    graph.CopyFrom(helper.make_graph(nodes, "hf_ancient", inputs, list(graph.output), tensors))
    traced.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    return {"floats": floats, "matrices": matrices}


@torch.no_grad()
def write_graphs(model: CopyTransformerForConditionalGeneration, folder: Path) -> None:
    """They go beside the model's safetensors files, whose weights they use."""
    model = copy.deepcopy(model).float().cpu().eval()
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.RMSNorm):
            model.set_submodule(name, _PlainNorm(module))
    source = {"ids": torch.ones(_SENTENCES, _LENGTH, dtype=torch.long)}
    encoded = _encode(model, source)
    step = {
        "tokens": torch.ones(_SENTENCES, _BEAMS, dtype=torch.long),
        "length": torch.tensor(1),
        "count": torch.tensor([2]),
        "unseen": torch.zeros(_SENTENCES, 1, _BEAMS, _PAST),
        "one_each": torch.zeros(_BEAMS, _BEAMS),
        **{name: value for name, value in encoded.items() if name.startswith("source.")},
        **{name: value.repeat_interleave(_BEAMS, 0) for name, value in encoded.items() if name.startswith("beam.")},
    }
    for layer in range(model.config.decoder_layers):
        values = torch.zeros(_SENTENCES, model.config.num_attention_heads, _PAST, model.encoder.head_size)
        step |= {f"past.keys{layer}": values.transpose(2, 3).clone(), f"past.values{layer}": values}
    contents: dict[str, object] = {"shape": shape_of(model.config.to_dict())}
    for name, job, inputs in ((ENCODER, _encode, source), (DECODER, _step, step)):
        traced = _trace(model, partial(job, model), inputs)
        contents[name] = _with_int8_weights(traced, model)
        (folder / name).write_bytes(traced.SerializeToString())
    write_json(folder / CONTENTS, contents)
