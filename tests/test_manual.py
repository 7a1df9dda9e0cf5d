"""The manual: its examples print what it shows, its links lead somewhere, and its two READMEs agree."""

import doctest
import re
import shlex
import shutil
from collections import Counter
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt

from tests.samples import PAIRS, ROOT, invented_passage, write_pairs

FOLDERS = ("*.md", "docs/*.md", "hf_ancient/**/*.md", "spaces_app/*.md")
PAGES = sorted(page for pattern in FOLDERS for page in ROOT.glob(pattern))
READMES = ROOT / "README.md", ROOT / "README.zh.md"


def name(page):
    return page.relative_to(ROOT).as_posix()


def blocks(page):
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inlines(page):
    return [token for block in blocks(page) for token in block.children or ()]


def prose(block):
    return "".join(token.content or " " * (token.type == "softbreak") for token in block.children or ())


def examples(page):
    """`sh` blocks are not among them, as they need the reader's files, the network, a GPU or hours."""
    return [block for block in blocks(page) if block.info in ("console", "python")]


def assert_shown(printed, shown):
    if not doctest.OutputChecker().check_output(shown, printed, doctest.ELLIPSIS):
        assert printed == shown


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=name)
def test_examples_print_what_the_page_shows(command, page, tmp_path, monkeypatch, capsys):
    """They run in order. One that shows nothing must print nothing."""
    monkeypatch.chdir(tmp_path)
    shutil.copytree(ROOT / "hf_ancient/examples", "hf_ancient/examples")
    write_pairs(tmp_path / "passages.jsonl", [*PAIRS, invented_passage(3)])
    for file in ("pairs.jsonl", "test.jsonl"):
        write_pairs(tmp_path / file, PAIRS)
    half_translated = [modern for _, modern in PAIRS[:4]] + [ancient for ancient, _ in PAIRS[4:]]
    (tmp_path / "output.txt").write_text("\n".join(half_translated) + "\n", encoding="utf-8")
    names = {}
    for example in examples(page):
        code = example.content
        if example.info == "python":
            capsys.readouterr()
            exec(code, names)
            printed = "".join(line.rstrip() + "\n" for line in capsys.readouterr().out.splitlines())
            if "trainer.train()" not in code:  # It prints its timings.
                assert_shown(printed, "".join(re.findall("^# → (.*\n)", code, re.MULTILINE)))
            continue
        before, *steps = re.split(r"^\$ hf-ancient ", code.replace("\\\n", ""), flags=re.MULTILINE)
        assert not before
        for step in steps:
            line, _, shown = step.partition("\n")
            result = command(*shlex.split(line))
            assert result.status == 0, result.err
            if shown or "--model my-model" not in line:  # Trained for two steps, it writes nonsense.
                assert_shown(result.out, shown)


def links(page):
    return [token.attrs.get("href") or token.attrs["src"] for token in inlines(page) if token.attrs]


def anchors(page):
    """As GitHub makes them from the headings. One that recurs is numbered."""
    found = blocks(page)
    headings = (prose(found[at + 1]) for at, block in enumerate(found) if block.type == "heading_open")
    counts = Counter(re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings)
    return {*counts, *(f"{anchor}-{number}" for anchor, count in counts.items() for number in range(1, count))}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_relative_links_lead_to_a_file_and_a_heading(page):
    for link in map(urlsplit, links(page)):
        if not link.scheme:
            target = page.parent / unquote(link.path) if link.path else page
            assert target.exists(), link.geturl()
            assert not link.fragment or unquote(link.fragment) in anchors(target), link.geturl()


def commands(page):
    """The blocks of code without their comments, which are translated, and the code in the prose."""
    code = [re.sub(" +# .*", "", block.content) for block in blocks(page) if block.type == "fence"]
    return code, sorted(token.content for token in inlines(page) if token.type == "code_inline")


def figures(page):
    """The numbers of each paragraph, list item and table cell that has any."""
    numbers = (re.findall(r"\d+(?:[.,]\d+)*%?", prose(block)) for block in blocks(page))
    return list(filter(None, numbers))


def other_pages(page):
    return sorted(link for link in links(page) if not link.startswith("README"))


@pytest.mark.parametrize("part", [commands, figures, other_pages])
def test_the_two_readmes_have_the_same(part):
    english, chinese = map(part, READMES)
    assert english and english == chinese
