import os
import subprocess
import sys

import pytest

from tests.samples import ANCIENT, MODERN, write_pairs


@pytest.mark.parametrize(
    "call",
    [
        "main(['corpus', 'a.jsonl', '-o', 'out', '--num-proc', '1'])",
        "main(['translate', '王至。'])",
        "hf_ancient.translate('王至。')",
    ],
)
def test_a_log_gets_no_progress_bars(tmp_path, call):
    write_pairs(tmp_path / "a.jsonl", [(ANCIENT, MODERN)])
    script = f"""
import os, tqdm
import hf_ancient
from hf_ancient.cli.main import main

start = tqdm.tqdm.__init__
tqdm.tqdm.__init__ = lambda *arguments, **options: start(*arguments, **options | {{"delay": 0}})
os.chdir({str(tmp_path)!r})
{call}
"""
    environment = {name: value for name, value in os.environ.items() if "PROGRESS_BARS" not in name}
    log = subprocess.run([sys.executable, "-c", script], capture_output=True, env=environment, check=True).stderr
    assert b"\r" not in log and b"error" not in log
