"""What the package imports is what it declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

from tests.samples import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
# sentencepiece's own module needs protobuf, and only sanmiao's tables are read.
NEEDED_WITHOUT_AN_IMPORT = {"protobuf", "sanmiao"}


def names(requirements):
    return {re.match(r"[\w.-]+", requirement)[0].lower().replace("_", "-") for requirement in requirements}


def imported(paths):
    modules = set()
    for node in (node for path in paths for node in ast.walk(ast.parse(path.read_bytes()))):
        if isinstance(node, ast.Import):
            modules.update(alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module)
    outside = {module.split(".")[0] for module in modules} - {"hf_ancient", *sys.stdlib_module_names}
    distributions = packages_distributions()
    return names(distributions[module][0] for module in outside)


def test_the_package_declares_what_it_imports_and_no_more():
    demo = set((ROOT / "hf_ancient/demo").glob("*.py"))
    rest = set((ROOT / "hf_ancient").rglob("*.py")) - demo
    # These are imported by name only for their types, or once `import_extra` has found them.
    optional = names([*PROJECT["optional-dependencies"]["server"], "python-docx"])
    assert (imported(rest) - optional) | NEEDED_WITHOUT_AN_IMPORT == names(PROJECT["dependencies"])
    assert imported(demo) <= names(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["demo"])


def test_the_space_requires_what_the_package_does():
    lines = (ROOT / "spaces_app/requirements.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("-")] == PROJECT["dependencies"] + PROJECT[
        "optional-dependencies"
    ]["documents"]
