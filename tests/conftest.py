import os
import tempfile
from typing import NamedTuple

# Before the libraries load: no test may reach the Hub or reuse a cache.
_HOME = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
os.environ.update(HF_HOME=_HOME.name, HF_HUB_OFFLINE="1", GRADIO_ANALYTICS_ENABLED="False", OMP_NUM_THREADS="1")

import pytest  # noqa: E402
from hypothesis import HealthCheck, settings  # noqa: E402

from hf_ancient.cli.main import main  # noqa: E402
from tests.samples import tiny_options, toy_pairs, write_pairs  # noqa: E402

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    max_examples=60,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_terminal_summary(terminalreporter):
    if skipped := [test for test in terminalreporter.stats.get("skipped", []) if "chromium" in str(test.longrepr)]:
        terminalreporter.write_line(
            f"SKIPPED: {len(skipped)} tests of the demo's pages need a browser. Put chromium on the PATH "
            "(on Debian: apt-get install chromium), then run: ./run test tests/demo",
            yellow=True,
        )
    if "not network" in terminalreporter.config.option.markexpr:
        terminalreporter.write_line("Tests that download or install things run only with: ./run test -m network")


class Result(NamedTuple):
    status: int
    out: str
    err: str

    def failed_with(self, *words):
        """A non-zero exit and one line of error, which has all the words."""
        errors = [line for line in self.err.splitlines() if "error:" in line]
        return self.status != 0 and len(errors) == 1 and all(str(word) in errors[0] for word in words)


@pytest.fixture
def command(capsys):
    def run(*arguments):
        capsys.readouterr()
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as stop:
            status = stop.code
        return Result(status, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def toy_data(tmp_path_factory):
    return write_pairs(tmp_path_factory.mktemp("data") / "toy.jsonl", toy_pairs(600))


@pytest.fixture(scope="session")
def toy_model(toy_data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy") / "model"
    options = tiny_options(learning_rate=0.01)
    assert main(["train", str(toy_data), "-o", str(folder), "--max-steps", "200", *options]) == 0
    return folder


@pytest.fixture(scope="session")
def finnish_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finnish")
    pairs = [("Hyvää yötä.", "Good night."), ("Kiitos paljon!", "Thanks a lot!")] * 5
    data = write_pairs(folder / "pairs.jsonl", pairs, ("fi", "en"))
    options = ["--source", "fi", "--target", "en", *tiny_options(learning_rate=0.01)]
    assert main(["train", str(data), "-o", str(folder / "model"), "--max-steps", "80", *options]) == 0
    return folder / "model"
