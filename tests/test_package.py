"""The package as a whole: its layers and its installed form."""

import ast
import os
import shutil
import subprocess
import sys

import pytest

from tests.samples import ROOT

LAYERS = [
    "errors", "extras", "text", "words", "dates", "storage", "documents", "pairs", "engine", "alignment", "corpus",
    "library", "checking", "models", "backends", "metrics", "translation", "reports", "training", "hub", "demo", "cli",
]  # fmt: skip


def imported_layers(path):
    """By any form of import, from any depth."""
    package = path.relative_to(ROOT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import | ast.ImportFrom):
            base = [*package[: len(package) + 1 - node.level]] if getattr(node, "level", 0) else []
            for alias in node.names:
                parts = [*base, *filter(None, f"{getattr(node, 'module', '') or ''}.{alias.name}".split("."))]
                if parts[0] == "hf_ancient" and parts[1:] and parts[1] in LAYERS:
                    yield parts[1]


def test_a_layer_imports_only_those_before_it():
    for path in (ROOT / "hf_ancient").rglob("*.py"):
        layer = path.relative_to(ROOT / "hf_ancient").parts[0].removesuffix(".py")
        if not layer.startswith("__"):
            allowed = ["models"] if layer == "models" else LAYERS[: LAYERS.index(layer) + 1]
            assert set(imported_layers(path)) <= set(allowed), path


def test_help_and_aligning_load_no_heavy_library():
    script = (
        "import sys, hf_ancient, hf_ancient.cli.main as cli, hf_ancient.reports.exports; cli.build_parser();"
        "hf_ancient.align('王至。', '大王到了。'); hf_ancient.check('王至。', '大王到了。');"
        "print(sorted({'torch', 'transformers', 'datasets'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_the_command_the_changelog_and_the_citation_name_one_release(command):
    version = command("--version").out.removeprefix("hf-ancient ").strip()
    assert f"\n## {version}\n" in (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert f"\nversion: {version}\n" in (ROOT / "CITATION.cff").read_text(encoding="utf-8")
    assert (ROOT / "tests/released" / version).is_dir()


def test_training_from_files_needs_no_datasets():
    script = "import sys; sys.modules.update(datasets=None, evaluate=None); import hf_ancient.training.planning"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


@pytest.mark.parametrize("way", ["wheel", "git"])
def test_installed_elsewhere_it_translates_and_aligns_offline(tmp_path, way):
    source, site = tmp_path / "source", tmp_path / "site"
    shutil.copytree(ROOT / "hf_ancient", source / "hf_ancient", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    pip, offline = [sys.executable, "-m", "pip", "-q"], ["--no-deps", "--no-index", "--no-build-isolation"]
    if way == "wheel":
        subprocess.run([*pip, "wheel", *offline, source, "-w", tmp_path], check=True)
        (package,) = tmp_path.glob("*.whl")
    else:
        for step in (
            ["init"],
            ["add", "."],
            ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "commit", "-m", "test"],
        ):
            subprocess.run(["git", *step], cwd=source, check=True, capture_output=True)
        package = f"git+{source.as_uri()}"
    subprocess.run([*pip, "install", *offline, "--target", site, package], check=True)

    def run(*arguments):
        return subprocess.check_output(
            [sys.executable, *arguments], cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True
        )

    assert run("-c", "import hf_ancient; print(hf_ancient.__file__)").startswith(str(site))
    assert "太子听" in run(site / "bin/hf-ancient", "translate", "太子闻之，大怒。")
    assert run(site / "bin/hf-ancient", "translate", "--model", "char-lstm", "Kiitos.").strip() != "Kiitos."
    assert (site / "hf_ancient/translation/papers/copy-lstm/model.safetensors").is_file()
    texts = (site / f"hf_ancient/examples/{name}.txt" for name in ("ancient", "modern"))
    assert len(run(site / "bin/hf-ancient", "align", *texts).splitlines()) == 5
