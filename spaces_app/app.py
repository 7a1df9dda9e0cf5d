"""The demo as a Hugging Face Space. Set the variable HF_ANCIENT_MODEL to serve another checkpoint."""

import os

from hf_ancient.demo.app import launch
from hf_ancient.translation.api import load_translator

if __name__ == "__main__":
    launch(load_translator(os.environ.get("HF_ANCIENT_MODEL")))
