"""Named sets of training settings."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any

from ..errors import InputError
from ..models import (
    CharLstmForConditionalGeneration,
    CopyLstmForConditionalGeneration,
    CopyTransformerForConditionalGeneration,
)

ARCHITECTURES: dict[str, Any] = {
    "copy-transformer": CopyTransformerForConditionalGeneration,
    "copy-lstm": CopyLstmForConditionalGeneration,
    "char-lstm": CharLstmForConditionalGeneration,
}


@dataclass(frozen=True)
class Recipe:
    """
    Attributes:
        batch_tokens: Source and target tokens in one batch, unless `batch_pairs` is set.
        batches_per_step: Batches summed into one update, over all processes together.
        warmup_steps: The learning rate climbs for so many steps and then stays constant.
        max_grad_norm: A longer gradient is cut down to this length. 0 is off.
        cooldown: The closing share of the budget, over which the learning rate falls to zero.
        epochs: The budget when none is given.
        short_first: So many batches at the start take only the shorter half of the pairs, in two passes at most.
            Attention finds its way far sooner in short sentences.
        reverse_share: The share of translation batches that go the other way, when both are trained.
        punctuation_share: The share of all batches that train the punctuation head, when both are trained.
        clean: Leave out or mend pairs that would teach bad habits (Chinese only).
        noise: Mix in unpunctuated sources and text that must be copied (Chinese only).
        terse_below: Modern translations shorter than about this many times their source are learnt under a
            spare start token. The real one then stands for fuller translations, which drop less. 0 is off.
        terse_by_genre: A genre's own `terse_below`: what is full for annals is terse for verse.
        terms: Show the model the full names that a sentence may be shortening, and glossary entries (Chinese and
            `copy-transformer` only).
        sense_share: The share of batches to modern Chinese whose `terms` have the dictionary's senses of the hard
            words. The model then gets those in translating too. 0 is off.
        genre_weights: How often a pair of each `genre` comes up in an epoch of the first direction; 1 if not given.
        average_steps: Score and keep an average of the weights over about so many steps. 0 is off.
        keep_best: End with the weights of the checkpoint whose dev BLEU was best, not with the last.
        preprocess: Tokenise and truecase both sides, and leave out pairs over `max_words` (not for Chinese).
        min_confidence: Leave out pairs that the aligner is less sure of.
        subwords: How many subwords to learn beside the characters (not for Chinese or `char-lstm`).
        model: Config fields that differ from the architecture's defaults.
    """

    optimizer: str = "muon"
    learning_rate: float = 3e-3
    weight_decay: float = 0.05
    batch_tokens: int = 1500
    batch_pairs: int = 0
    batches_per_step: int = 8
    warmup_steps: int = 40
    max_grad_norm: float = 1.0
    cooldown: float = 0.2
    epochs: float = 3.0
    short_first: int = 0
    reverse_share: float = 0.25
    punctuation_share: float = 0.12
    clean: bool = True
    noise: bool = True
    terse_below: float = 0.0
    terse_by_genre: dict[str, float] = field(default_factory=dict)
    terms: bool = True
    sense_share: float = 0.0
    genre_weights: dict[str, float] = field(default_factory=dict)
    average_steps: int = 0
    keep_best: bool = False
    preprocess: bool = False
    max_words: int = 80
    min_confidence: float = 0.8
    max_characters: int = 256
    vocabulary: int = 6144
    subwords: int = 0
    model: dict[str, Any] = field(default_factory=dict)


_MAY_BE_ZERO = {
    "weight_decay",
    "max_grad_norm",
    "batch_pairs",
    "warmup_steps",
    "short_first",
    "terse_below",
    "subwords",
    "average_steps",
}
_PLAIN: dict[str, Any] = {
    "weight_decay": 0.0,
    "batches_per_step": 1,
    "warmup_steps": 0,
    "cooldown": 0.0,
    "noise": False,
    "max_grad_norm": 0.0,
    "vocabulary": 100_000,
}
# For the `gpu` preset: weights, gradients, optimiser state and CUDA itself; and what the backward pass keeps.
_GPU_FIXED_BYTES, _GPU_TOKEN_BYTES = 2 * 2**30, 500_000
PRESETS = {
    "copy-transformer": {
        "default": Recipe(),
        "subwords": Recipe(
            batches_per_step=3,
            cooldown=0.4,
            max_characters=1024,
            subwords=4000,
            model={
                "hidden_size": 192,
                "num_attention_heads": 4,
                "encoder_layers": 3,
                "encoder_ffn_size": 512,
                "decoder_ffn_size": 512,
            },
        ),
        "gpu": Recipe(
            learning_rate=1e-3,
            batch_tokens=32_000,
            batches_per_step=4,
            warmup_steps=200,
            epochs=15.0,
            model={
                "hidden_size": 768,
                "num_attention_heads": 12,
                "encoder_layers": 8,
                "decoder_layers": 3,
                "encoder_ffn_size": 3072,
                "decoder_ffn_size": 3072,
                "dropout": 0.1,
            },
        ),
    },
    "copy-lstm": {
        "default": Recipe(learning_rate=3e-3, batch_tokens=3000, batches_per_step=2),
        # With minutes on a CPU, the number of updates counts for more than their quality.
        "short": Recipe(optimizer="adam", learning_rate=1e-3, batch_tokens=1000, batches_per_step=1, cooldown=0.4),
        "paper": Recipe(
            optimizer="adam",
            learning_rate=1e-4,
            batch_pairs=64,
            epochs=30.0,
            clean=False,
            keep_best=True,  # The absolute pivot can lose its place late in a run; see docs/experiments.md.
            model={"tied_output": False, "absolute_pivot": True, "scaled_embeddings": False},
            **_PLAIN,
        ),
    },
    "char-lstm": {
        "default": Recipe(
            learning_rate=6e-3,
            batch_tokens=3000,
            batches_per_step=2,
            cooldown=0.7,
            short_first=2000,
            max_characters=1024,
            preprocess=True,
            model={"embedding_size": 128, "global_attention": True, "bidirectional": True},
        ),
        "paper": Recipe(
            optimizer="rmsprop",
            learning_rate=1e-3,
            batch_pairs=128,
            epochs=100.0,
            max_characters=1024,
            preprocess=True,
            **_PLAIN,
        ),
    },
}
FITTED = ("batch_tokens", "batches_per_step", "warmup_steps")
_FEWEST_STEPS_IN_AN_EPOCH, _SMALLEST_BATCH = 10, 256


def fit_to_card(recipe: Recipe, memory: int) -> Recipe:
    """The `gpu` preset's step in smaller batches, until one fits in `memory` bytes with a fifth to spare."""
    while recipe.batch_tokens > 1000 and _GPU_FIXED_BYTES + _GPU_TOKEN_BYTES * recipe.batch_tokens > 0.8 * memory:
        recipe = replace(recipe, batch_tokens=recipe.batch_tokens // 2, batches_per_step=2 * recipe.batches_per_step)
    return recipe


def fit_to_data(recipe: Recipe, tokens: int, max_steps: int | None, free: Collection[str]) -> Recipe:
    """Smaller steps, so that an epoch has ten, and a warm-up of a tenth of the run at most.

    Args:
        tokens: In one epoch.
        free: The settings that may change.
    """
    if recipe.batch_pairs:
        return recipe
    step = tokens // _FEWEST_STEPS_IN_AN_EPOCH
    if "batches_per_step" in free:
        recipe = replace(recipe, batches_per_step=min(recipe.batches_per_step, max(1, step // recipe.batch_tokens)))
    if "batch_tokens" in free:
        fitting = max(_SMALLEST_BATCH, step // recipe.batches_per_step)
        recipe = replace(recipe, batch_tokens=min(recipe.batch_tokens, fitting))
    if "warmup_steps" in free:
        steps = max_steps or int(recipe.epochs * tokens / (recipe.batch_tokens * recipe.batches_per_step))
        recipe = replace(recipe, warmup_steps=min(recipe.warmup_steps, steps // 10))
    return recipe


def for_dev(recipe: Recipe) -> Recipe:
    """The recipe whose first pass has each pair once, as it is."""
    return replace(recipe, noise=False, genre_weights={}, short_first=0)


def changed_settings(started_with: dict[str, Any], settings: dict[str, Any]) -> list[str]:
    """A setting that the run's release didn't have can't have changed."""
    return [name for name, value in settings.items() if started_with.get(name, value) != value]


def choose_recipe(architecture: str, preset: str, overrides: dict[str, Any]) -> Recipe:
    """`overrides` are fields of the recipe and, for one of our architectures, of its config."""
    presets = PRESETS.get(architecture, {"default": Recipe()})
    if preset not in presets:
        raise InputError(f"{architecture} has no preset {preset!r}; choose from {', '.join(presets)}")
    return _overridden(presets[preset], architecture, overrides)


def resumed_recipe(architecture: str, started_with: dict[str, Any], overrides: dict[str, Any]) -> Recipe:
    """A run's own settings, whatever its preset has become since."""
    stored = {name: started_with[name] for name in vars(Recipe()) if name in started_with}
    return _overridden(Recipe(model=dict(stored.pop("model", {}))), architecture, stored | overrides)


def _overridden(recipe: Recipe, architecture: str, overrides: dict[str, Any]) -> Recipe:
    settings = vars(recipe).copy()
    model = settings.pop("model").copy()
    model_fields = ARCHITECTURES[architecture].config_class.__annotations__ if architecture in PRESETS else {}
    for name, value in overrides.items():
        if name in settings:
            settings[name] = _checked(name, value, settings[name])
        elif name in model_fields:
            model[name] = value
        else:
            raise InputError(f"there is no setting {name!r}; choose from {', '.join([*settings, *model_fields])}")
    return Recipe(**settings, model=model)


def _checked(name: str, value: Any, default: Any) -> Any:
    if isinstance(default, float) and type(value) is int:
        value = float(value)
    if type(value) is not type(default):
        raise InputError(f"the setting {name} can't be {value!r}; give a value like {default!r}")
    if name == "optimizer":
        valid, wanted = value in ("muon", "adam", "rmsprop"), "muon, adam or rmsprop"
    elif name in ("cooldown", "reverse_share", "punctuation_share", "sense_share", "min_confidence"):
        valid, wanted = 0 <= value < 1, "at least 0 and below 1"
    elif name in ("genre_weights", "terse_by_genre"):
        valid = all(type(weight) in (int, float) and 0 < weight <= 100 for weight in value.values())
        wanted = 'like {"verse": 3}, with numbers above 0 and at most 100'
    elif type(value) is bool or name in _MAY_BE_ZERO:
        valid, wanted = value >= 0, "0 or more"
    else:
        valid, wanted = value > 0, "above 0"
    if not valid:
        raise InputError(f"the setting {name} can't be {value!r}; it must be {wanted}")
    return value
