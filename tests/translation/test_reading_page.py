import subprocess
import sys

from lxml import html

from hf_ancient.reports.pages import templates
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
    assert [each.get("data-number") for each in machine.find_class("number")] == ["3", "4"] * 2


def test_a_template_escapes_what_it_is_given():
    assert templates().from_string("{{ text }}").render(text="<b>\x01\r") == "&lt;b&gt;␁&#13;"


def test_a_plain_translation_loads_no_templates():
    script = "import sys, hf_ancient.cli.main as cli; cli.main(['translate', '王至。']); print('jinja2' in sys.modules)"
    translation, is_loaded = subprocess.check_output([sys.executable, "-c", script], encoding="utf-8").split()
    assert "王" in translation and is_loaded == "False"
