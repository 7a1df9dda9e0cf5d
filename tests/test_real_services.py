"""With downloads, real servers and clean environments: ./run test -m network"""

import os
import shutil
import subprocess
import sys

import pytest
from gradio_client import Client

from tests.samples import ROOT, running

pytestmark = pytest.mark.network


def translate(*arguments):
    command = [sys.executable, "-m", "hf_ancient", "translate", *arguments]
    return subprocess.check_output(command, env=os.environ | {"HF_HUB_OFFLINE": "0"}, text=True)


def test_t5_translates_when_it_is_given_languages():
    assert "Haus" in translate("The house is wonderful.", "--model", "google-t5/t5-small", "--languages", "en", "de")


def test_a_real_chat_model_answers_its_prompt():
    options = ["--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--languages", "fr", "en"]
    assert "cat" in translate("Le chat est noir.", *options).lower()


def test_the_space_starts_from_its_own_requirements(tmp_path):
    space, python = shutil.copytree(ROOT / "spaces_app", tmp_path / "space"), tmp_path / "venv/bin/python"
    shutil.copytree(ROOT / "hf_ancient", space / "hf_ancient")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    version = (space / "README.md").read_text("utf-8").split("sdk_version: ")[1].split()[0]
    # The extra index only saves a Space the CUDA build of torch.
    requirements = [line for line in (space / "requirements.txt").read_text().splitlines() if not line.startswith("-")]
    subprocess.run(
        [python, "-m", "pip", "install", "-q", "torch==2.13.0", f"gradio=={version}", *requirements], check=True
    )
    with running(space / "app.py", python=python) as address:
        assert "太子" in Client(address, verbose=False).predict("太子闻之，大怒。", "zh", "", api_name="/translate")
