"""With downloads, real servers and clean environments: ./run test -m network"""

import os
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from gradio_client import Client

from tests.samples import ROOT, running

pytestmark = pytest.mark.network
CHAT = ["--model", "HuggingFaceTB/SmolLM2-135M-Instruct", "--languages", "fr", "en"]


def translate(*arguments):
    command = [sys.executable, "-m", "hf_ancient", "translate", *arguments]
    return subprocess.check_output(command, env=os.environ | {"HF_HUB_OFFLINE": "0"}, text=True)


def test_t5_translates_when_it_is_given_languages():
    assert "Haus" in translate("The house is wonderful.", "--model", "google-t5/t5-small", "--languages", "en", "de")


def test_a_real_chat_model_answers_its_prompt():
    assert "cat" in translate("Le chat est noir.", *CHAT).lower()


def test_a_real_server_answers_the_same_prompt():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    command = [Path(sys.executable).with_name("transformers"), "serve", "--host", "127.0.0.1", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | {"HF_HUB_OFFLINE": "0"}) as server:
        try:
            while not any(each.status == "LISTEN" for each in psutil.Process(server.pid).net_connections()):
                assert server.poll() is None
                time.sleep(0.5)
            assert "cat" in translate("Le chat est noir.", *CHAT, "--server", f"http://127.0.0.1:{port}/v1").lower()
        finally:
            server.kill()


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
