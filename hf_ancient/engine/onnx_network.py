"""A `copy-transformer` in ONNX Runtime, with int8 products. backends/exporting.py writes the graphs.

They hold no weights. Those are read from the checkpoint's safetensors files, and made int8, as a graph is opened.
"""

import os
from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
from safetensors import safe_open

from ..storage.folders import ADAPTER_CONFIG, GRAPH_FILES
from ..storage.stored import opening, read_json
from .network import Floats, Ids

ENCODER, DECODER, CONTENTS = GRAPH_FILES
GRAPH_VERSION = 1
_REMEDY = "copy or train the model again"
# The config fields that the graphs were traced with.
SHAPE = (
    "model_type vocab_size hidden_size num_attention_heads encoder_layers decoder_layers encoder_ffn_size "
    "decoder_ffn_size generator_size position_feedback punctuation_marks term_token_ids format_version"
)
# Without VNNI, processors add two products of bytes in 16 bits, which larger weights would overflow.
_LARGEST_WEIGHT = 63
_STEPS_AT_A_TIME = 4
_MASKED = np.float32(-1e4)


def shape_of(config: Mapping[str, Any]) -> dict[str, Any]:
    return {name: config.get(name) for name in SHAPE.split()} | {"graph_version": GRAPH_VERSION}


def has_graphs(folder: Path, config: Mapping[str, Any]) -> bool:
    """Not if another program has since saved a model of another shape, or an adapter, in the folder."""
    if not all((folder / name).is_file() for name in GRAPH_FILES) or (folder / ADAPTER_CONFIG).exists():
        return False
    return read_json(folder / CONTENTS, dict, _REMEDY).get("shape") == shape_of(config)


def _quantised(matrix: Floats) -> tuple[np.ndarray, Floats]:
    """From (outputs, inputs) to int8 (inputs, outputs), with a scale for each output."""
    scales = np.maximum(np.maximum(matrix.max(1), -matrix.min(1)), 1e-12) / _LARGEST_WEIGHT
    return np.ascontiguousarray(np.rint(matrix / scales[:, None]).astype(np.int8).T), scales


def _thread_count() -> int:
    asked = os.environ.get("OMP_NUM_THREADS", "")
    return int(asked) if asked.isdecimal() and int(asked) else min(8, os.cpu_count() or 1)


class OnnxNetwork:
    padding, batch_tokens = 4, 3000

    def __init__(self, folder: Path) -> None:
        self.workers, self._folder = _thread_count(), folder
        self._contents = read_json(folder / CONTENTS, dict, _REMEDY)
        self._weights: list[onnxruntime.OrtValue] = []  # A session doesn't keep its weights alive.
        self._read = cache(self._read_weight)
        self._encoder = self._open(ENCODER)

    @cached_property
    def _decoder(self) -> onnxruntime.InferenceSession:
        return self._open(DECODER)

    def _read_weight(self, name: str) -> Floats:
        for path in sorted(self._folder.glob("model*.safetensors"), key=lambda path: path.name != "model.safetensors"):
            with opening(path, _REMEDY), safe_open(path, "np") as file:
                if name in file.keys():  # noqa: SIM118 (it is no dict)
                    return file.get_tensor(name).astype(np.float32)
        raise KeyError(f"the safetensors weights lack {name}")

    def _open(self, graph: str) -> onnxruntime.InferenceSession:
        with opening(self._folder / graph, _REMEDY):
            arrays = {name: self._read(name) for name in self._contents[graph]["floats"]}
            for name, rows in self._contents[graph]["matrices"].items():
                arrays[f"{name}:int8"], arrays[f"{name}:scales"] = _quantised(self._read_weight(name)[:rows])
            values = list(map(onnxruntime.OrtValue.ortvalue_from_numpy, arrays.values()))
            self._weights += values
            options = onnxruntime.SessionOptions()
            options.add_external_initializers(list(arrays), values)
            # A batch to each thread wastes less than threads within a product do.
            options.intra_op_num_threads, options.log_severity_level = 1, 3
            options.enable_mem_pattern = False  # Every step has other shapes.
            return onnxruntime.InferenceSession((self._folder / graph).read_bytes(), options, ["CPUExecutionProvider"])

    def marks(self, ids: Ids) -> Floats:
        return self._encoder.run(["marks"], {"ids": ids})[0]

    def states(self, ids: Ids) -> Floats:
        """The encoder's, (sentences, source_len, hidden)."""
        return self._encoder.run(["source.last_hidden_state"], {"ids": ids})[0]

    def encode(self, ids: Ids, beams: int) -> "OnnxDecoder":
        names = [output.name for output in self._encoder.get_outputs() if output.name != "marks"]
        return OnnxDecoder(self._decoder, dict(zip(names, self._encoder.run(names, {"ids": ids}), strict=True)), beams)


class OnnxDecoder:
    """The graph's inputs are named `source.…` if a sentence's beams share them, and `beam.…` if each has its own.

    `past.…` are the keys and values of all of a sentence's beams, step after step. Each beam is shown only its own
    ancestors, so none of them is copied when the beams change places.
    """

    def __init__(self, session: onnxruntime.InferenceSession, encoded: dict[str, np.ndarray], beams: int) -> None:
        self._session, self._beams, self._length = session, beams, 0
        self._outputs = [output.name for output in session.get_outputs()]
        self._shared = {name: value for name, value in encoded.items() if name.startswith("source.")}
        self._own = {name: value.repeat(beams, 0) for name, value in encoded.items() if name.startswith("beam.")}
        # Keys are (sentences, heads, head_size, steps * beams), and values have the last two the other way round.
        sentences, heads, size, _ = encoded["source.keys0"].shape
        self._past = {
            name: np.zeros((sentences, heads, size, 0) if "keys" in name else (sentences, heads, 0, size), np.float32)
            for name in (each.name for each in session.get_inputs() if each.name.startswith("past."))
        }
        self._unseen = np.zeros((sentences, 1, beams, 0), np.float32)
        self._one_each = _MASKED * (1 - np.eye(beams, dtype=np.float32))

    def _make_room(self) -> None:
        room = _STEPS_AT_A_TIME * self._beams
        for name, known in self._past.items():
            axis = 3 if "keys" in name else 2
            more = np.zeros((*known.shape[:axis], room, *known.shape[axis + 1 :]), np.float32)
            self._past[name] = np.concatenate([known, more], axis)
        self._unseen = np.concatenate([self._unseen, np.full((*self._unseen.shape[:3], room), _MASKED)], 3)

    def step(self, tokens: Ids, count: int) -> tuple[Floats, Ids]:
        newest = slice(self._length * self._beams, (self._length + 1) * self._beams)
        if newest.stop > self._unseen.shape[3]:
            self._make_room()
        given = {"tokens": tokens, "length": np.array(self._length), "count": np.array([count])}
        inputs = given | {"unseen": self._unseen, "one_each": self._one_each} | self._shared | self._own | self._past
        chances, others, *states = self._session.run(self._outputs, inputs)
        for output, value in zip(self._outputs[2:], states, strict=True):
            name = output.removeprefix("next.")
            if name in self._own:
                self._own[name] = value
            elif "keys" in name:
                self._past[name][..., newest] = value
            else:
                self._past[name][:, :, newest] = value
        self._unseen[..., newest] = self._one_each
        self._length += 1
        return chances, others

    def keep(self, sentences: Ids | None, parents: Ids) -> None:
        rows = (np.arange(len(parents)) if sentences is None else sentences)[:, None]
        if sentences is not None or self._beams > 1:
            order = (rows * self._beams + parents).ravel()
            self._own = {name: value[order] for name, value in self._own.items()}
            self._unseen = self._unseen[rows, 0, parents][:, None]
        if sentences is not None:
            moved = np.flatnonzero(sentences != np.arange(len(sentences)))
            for arrays in (self._shared, self._past):
                for name, value in arrays.items():
                    value[moved] = value[sentences[moved]]
                    arrays[name] = value[: len(sentences)]
