"""Which files in a folder are those of a corpus or of a model. Anything else there is the user's own."""

import re
from pathlib import Path

ADAPTER_CONFIG = "adapter_config.json"
_SHARD = "-[0-9][0-9][0-9][0-9][0-9]-of-[0-9][0-9][0-9][0-9][0-9]"
GRAPH_FILES = ("encoder.onnx", "decoder.onnx", "onnx.json")
_WEIGHTS = ("model.safetensors", "model.safetensors.index.json", f"model{_SHARD}.safetensors")
_FULL_MODEL = ("config.json", *_WEIGHTS, *GRAPH_FILES)
_ADAPTER = (ADAPTER_CONFIG, "adapter_model.safetensors")
_COMPANIONS = (
    "generation_config.json",
    "training_history.json",
    "tokenizer.json",
    "tokenizer_config.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "chat_template.jinja",
    "vocab.json",
    "vocab.txt",
    "merges.txt",
    "tokenizer.model",
    "spiece.model",
    "sentencepiece.bpe.model",
    "source.spm",
    "target.spm",
    "target_vocab.json",
)
_PAPERS = ("README.md", "LICENSE", "NOTICE")
MODEL_PATTERNS = (*_FULL_MODEL, *_ADAPTER, *_COMPANIONS)
_DATA_FILE = re.compile(rf"\w+(-[0-9a-f]{{8}}({_SHARD})?|{_SHARD})\.parquet")


def _matching(folder: Path, patterns: tuple[str, ...]) -> list[Path]:
    return [path for pattern in patterns for path in sorted(folder.glob(pattern)) if path.is_file()]


def model_files(folder: Path) -> list[Path]:
    """Where a folder has both an adapter and full weights, the adapter is what loads."""
    weights = _ADAPTER if (folder / ADAPTER_CONFIG).is_file() else _FULL_MODEL
    return _matching(folder, (*weights, *_COMPANIONS, *_PAPERS))


def corpus_files(folder: Path) -> list[Path]:
    """None unless it has data."""
    data = [path for path in _matching(folder, ("data/*.parquet",)) if _DATA_FILE.fullmatch(path.name)]
    return [*data, *_matching(folder, _PAPERS)] if data else []
