import subprocess
import sys

import pytest
from lxml import html

from hf_ancient.reports.pages import templates
from hf_ancient.reports.wording import FLAG_WORDS
from hf_ancient.translation.results import FLAGS
from tests.samples import PAIRS, write_pairs

MARKUP = '<img src=x onerror="document.title=1">'


def test_the_page_is_one_file_with_the_texts_paragraphs(command, tmp_path):
    memory = write_pairs(
        tmp_path / "<i>.jsonl", [*PAIRS, ("王得宝剑一口于江中。", f"大王{MARKUP}在江中得到一口宝剑。")]
    )
    lines = [PAIRS[0][0] + PAIRS[1][0], "", f"王薨{MARKUP}。吴广素不爱人，士卒多为用者。", "王得宝剑一口于江中。"]
    (tmp_path / "in.txt").write_text("\n".join(lines), encoding="utf-8")
    options = ["--memory", memory, "--notes", "--format", "html", "-o", tmp_path / "out.html"]
    assert command("translate", "-i", tmp_path / "in.txt", *options).status == 0
    page = html.parse(tmp_path / "out.html").getroot()
    assert not page.xpath("//img | //script | //i | //*[@src or @href]")
    published, machine, hostile = page.find_class("paragraph")
    assert [each.text_content() for each in published.find_class("published")] == [PAIRS[0][1], PAIRS[1][1]]
    assert "Machine translation" in machine.text_content() and "Machine translation" not in published.text_content()
    assert machine.xpath(".//ruby[text()='薨']/rt/text()") == ["hōng"]
    assert machine.xpath(".//details//mark/text()") == ["不"]
    assert MARKUP in machine.find_class("original")[0].text_content() and MARKUP in hostile.text_content()
    assert [each.get("data-number") for each in machine.find_class("original")] == ["3", "4"]


def page_of(command, text, *options):
    return html.fromstring(command("translate", text, "--format", "html", *options).out)


def english(elements):
    return [each.text for element in elements for each in element.find_class("in-english")]


def test_every_flag_has_words_or_shows_otherwise():
    assert FLAGS.keys() - FLAG_WORDS.keys() == {"wrapped", "from_classics", "from_memory"}


def test_the_legend_has_only_what_the_page_has(command):
    page = page_of(command, "學而時習之，不亦說乎？")
    assert english(page.find_class("legend")) == ["our translation of a classic", "tap for a note"]
    assert "Machine translation" not in page.text_content() and "published" not in page.body.text_content()
    assert "model-written and model-reviewed" in english(page.find_class("origin"))[0]
    assert (page.get("lang"), page.findtext(".//h1")) == ("zh-TW", "学而")
    numbers = [each.text for each in page.find_class("reference")]
    assert numbers and numbers == [each.text.split()[0] for each in page.find_class("notes")[0]]


@pytest.mark.parametrize(
    ("year", "head", "remark"),
    [
        ("-403", "246 BCE to 1911 CE, so no day of 403 BCE", "outside the calendar"),
        ("2024", "246 BCE to 1911 CE, so no day of 2024 CE", "outside the calendar"),
        ("永元二年", "can be 90 CE or 500 CE", "it fits 90 CE or 500 CE"),
        ("汉和帝永元二年", "(90 CE)", ""),
    ],
)
def test_the_page_says_what_it_made_of_the_year(command, year, head, remark):
    page = page_of(command, "六月辛卯，中山王焉薨。", "--year", year, "--dates", "western")
    assert head in english(page.find_class("year"))[0]
    remarks = "".join(english(page.find_class("remark")))
    assert remark in remarks and bool(remark) == bool(remarks) == bool(page.find_class("flag"))


def test_a_classic_in_corner_brackets_has_one_pair(command):
    assert command("translate", "曰：「己所不欲，勿施於人。」").out.endswith("：「自己不想要的，不要加給別人。」\n")


def test_a_template_escapes_what_it_is_given():
    assert templates().from_string("{{ text }}").render(text="<b>\x01\r") == "&lt;b&gt;␁&#13;"


def test_a_plain_translation_loads_no_templates():
    script = "import sys, hf_ancient.cli.main as cli; cli.main(['translate', '王至。']); print('jinja2' in sys.modules)"
    translation, is_loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert "王" in translation and is_loaded == "False"
