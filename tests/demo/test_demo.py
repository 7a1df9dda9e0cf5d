import json
import os
import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from http.server import BaseHTTPRequestHandler

import pytest
from gradio_client import Client, handle_file
from gradio_client.exceptions import AppError
from playwright.sync_api import expect, sync_playwright

from hf_ancient.demo.limits import MAX_ALIGNED, MAX_TRANSLATED
from hf_ancient.reports.exports import EXPORT_SUFFIXES
from tests.samples import ANCIENT, MODERN, PAIRS, ROOT, invented_passage, running, serving, write_pairs, write_records

HOSTILE = '<img src=x onerror="document.title=1">'
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def address(tmp_path_factory):
    memory = write_pairs(tmp_path_factory.mktemp("memory") / "史记.jsonl", PAIRS)
    with running("-m", "hf_ancient", "demo", "--memory", memory) as address:
        yield address


@pytest.fixture
def page(address, request):
    """At a phone's width. The parameter has the browser's other settings."""
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("CI"), "CI must install chromium"
        pytest.skip("chromium is not on the PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        settings = {"viewport": {"width": 375, "height": 800}} | getattr(request, "param", {})
        page = browser.new_context(**settings).new_page()
        page.context.route(lambda url: not url.startswith(address), lambda route: route.abort())
        page.goto(address)
        yield page
        assert page.title() == "hf_ancient"
        assert page.evaluate("document.documentElement.scrollWidth") <= settings["viewport"]["width"]


def translate(page, text):
    page.fill("#text textarea", text)
    page.click("button#translate")


def test_translating_in_a_browser(page):
    page.get_by_role("button", name="六月辛卯").click()
    page.wait_for_function("document.querySelector('#text textarea').value.includes('辛卯')")
    page.click("button#translate")
    expect(page.locator("#translation .sentence .day")).to_have_text("十二日（辛卯，公元90年7月27日）")
    expect(page.locator("#translation .flag")).to_have_count(0)
    page.get_by_text("Attention picture").click()
    page.click("#draw")
    expect(page.locator("#picture tr").first).to_contain_text("章和二年")

    # The picture is of the numbered sentence, whatever the boxes hold by now.
    page.fill("#text textarea", "别的文字。")
    page.get_by_label("To classical").check()
    page.fill("#number input", "2")
    page.click("#draw")
    expect(page.locator("#picture tr").first).to_contain_text("永元二年六月")

    page.get_by_label("To modern").check()
    page.fill("#year textarea", "-403")
    translate(page, f"甲子，王得{HOSTILE}而还。")
    expect(page.locator("#translation .year")).to_contain_text("246 BCE to 1911 CE")
    expect(page.locator("#translation")).to_contain_text(HOSTILE)
    expect(page.locator("#translation")).to_contain_text("date left alone")
    expect(page.locator("#picture tr")).to_have_count(0)


def test_a_new_text_takes_the_place_of_a_long_one_and_outlives_a_reload(page):
    translate(page, invented_passage(2000)[0][:MAX_TRANSLATED])
    expect(page.locator("#status progress")).to_be_visible()
    page.get_by_label("To classical").check()
    translate(page, "皇帝非常高兴。")
    for reloads in (False, True):
        if reloads:
            page.reload()
        expect(page.locator("#translation .original")).to_have_text("皇帝非常高兴。")
        expect(page.locator("#status progress")).to_have_count(0)
        expect(page.get_by_label("To classical")).to_be_checked()


def test_a_reload_shows_the_result_without_asking_the_server_again(page):
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            requests.append(self.rfile.read(int(self.headers["Content-Length"])))
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            reply = {"finish_reason": "stop", "message": {"role": "assistant", "content": "大王到了。"}}
            self.wfile.write(json.dumps({"choices": [reply]}).encode())

    with (
        serving(Handler) as server,
        running("-m", "hf_ancient", "demo", "--model", "big", "--server", f"{server}/v1") as address,
    ):
        page.context.route(f"{address}/**", lambda route: route.continue_())
        page.goto(address)
        translate(page, "王至。")
        expect(page.locator("#plain textarea")).to_have_value("大王到了。")
        page.reload()
        expect(page.locator("#plain textarea")).to_have_value("大王到了。")
    assert len(requests) == 1


@pytest.mark.parametrize(
    ("page", "word"),
    [({"locale": "zh-HK"}, "翻譯"), ({"locale": "zh-Hant"}, "翻譯"), ({"locale": "zh-SG"}, "翻译")],
    indirect=["page"],
)
def test_any_chinese_browser_gets_its_own_script(page, word):
    expect(page.get_by_role("tab", name=word)).to_be_visible()


@pytest.mark.parametrize("page", [{"locale": "zh-CN", "color_scheme": "dark"}], indirect=True)
def test_reading_in_chinese_in_the_dark(page):
    expect(page.get_by_role("tab", name="翻译")).to_be_visible()
    translate(page, "王" * (MAX_TRANSLATED + 1))
    expect(page.get_by_text("超过上限")).to_be_visible()
    expect(page.get_by_text("and the limit is")).to_be_hidden()

    translate(page, f"{PAIRS[0][0]}{PAIRS[1][0]}\n\n太子薨。")
    published, machine = (page.locator("#translation .paragraph").nth(at) for at in (0, 1))
    expect(published.locator(".origin")).to_have_text("译文出自 史记", use_inner_text=True)
    expect(machine.locator(".origin")).to_have_text("机器翻译", use_inner_text=True)
    expect(machine.locator("rt")).to_have_text("hōng")
    assert machine.evaluate("element => parseInt(getComputedStyle(element).color.slice(4))") > 200
    sheet = page.locator("#dictionary .sheet")
    machine.locator(".word").last.click()
    expect(sheet.locator(".note")).to_be_in_viewport()
    expect(sheet.locator(".here").first).to_contain_text("死", use_inner_text=True)
    page.keyboard.press("Escape")
    published.locator(".original").first.click(position={"x": 5, "y": 15})
    expect(sheet.locator("b").last).to_have_text(PAIRS[0][0][0])
    page.keyboard.press("Escape")
    page.fill("#dictionary input", "不耻下问")
    page.keyboard.press("Enter")
    expect(sheet).to_contain_text("《论语·公冶长》")

    for kind, wanted in (("text", f"{PAIRS[0][1]}{PAIRS[1][1]}\n\n太子"), ("page", "<ruby>薨"), ("handout", "word/")):
        with page.expect_download() as download:
            page.click(f"#download-{kind}")
        assert download.value.suggested_filename.startswith("陈胜者-阳城人也")
        assert wanted.encode() in download.value.path().read_bytes()
    page.emulate_media(media="print")
    expect(machine.locator(".notes")).to_be_visible()
    expect(page.locator("button#translate")).to_be_hidden()


def test_the_text_outlives_a_lost_connection(page):
    page.fill("#text textarea", ANCIENT)
    page.wait_for_function("Object.values(sessionStorage).some(text => text.includes('陈胜'))")
    page.context.set_offline(True)
    page.click("button#translate")
    expect(page.locator(".toast-body").first).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#text textarea")).to_have_value(ANCIENT)
    page.reload()
    expect(page.locator("#text textarea")).to_have_value(ANCIENT)


def align(page, ancient, modern):
    page.get_by_role("tab", name="Align").click()
    page.fill("#ancient textarea", ancient)
    page.fill("#modern textarea", modern)
    page.click("button#align")


def press(page, key, place):
    page.keyboard.press(key)
    expect(page.locator("#alignment .place")).to_have_text(place)


def export(page, suffix):
    page.get_by_label(suffix).check()
    with page.expect_download() as download:
        page.click("#export")
    assert download.value.suggested_filename.endswith(suffix)
    return download.value


def test_reviewing_from_the_keyboard(page, tmp_path):
    page.get_by_role("tab", name="Align").click()
    (tmp_path / "modern.html").write_text(f"<p>{MODERN}</p>", encoding="utf-8")
    with page.expect_file_chooser() as chooser:
        page.click("#upload-modern")
    chooser.value.set_files(tmp_path / "modern.html")
    expect(page.locator("#modern textarea")).to_have_value(MODERN + "\n")
    align(page, ANCIENT + HOSTILE + "鸡犬相闻，老死不相往来。", MODERN)
    current = page.locator("#alignment .current")
    expect(current).to_contain_text(HOSTILE)
    press(page, "PageUp", "1 / 9")
    press(page, "j", "2 / 9")
    press(page, "m", "2 / 8")
    expect(current).to_contain_text(PAIRS[1][1] + PAIRS[2][1])
    press(page, "s", "2 / 9")
    press(page, "x", "2 / 10")
    press(page, "u", "2 / 9")
    page.keyboard.press("4")
    expect(page.locator("#alignment tr.reviewed").last).to_contain_text(PAIRS[1][1] + PAIRS[2][1])
    press(page, "p", "9 / 9")

    export(page, ".tmx")
    expect(page.get_by_text("TMX leaves out 2 unmatched rows")).to_be_visible()
    export(page, ".xlsx").save_as(tmp_path / "review.xlsx")
    other = page.context.browser.new_page()
    other.goto(page.url)
    other.get_by_role("tab", name="Align").click()
    other.click("#export")
    expect(other.get_by_text("Align first")).to_be_visible()
    with other.expect_file_chooser() as chooser:
        other.click("#open")
    chooser.value.set_files(tmp_path / "review.xlsx")
    expect(other.locator("#alignment .legend")).to_contain_text("2 reviewed", use_inner_text=True)


def test_edits_outlive_a_reload_another_alignment_and_the_server(page):
    ancient, modern = invented_passage(400)
    align(page, ancient, modern)
    expect(page.locator("#alignment .place")).to_contain_text("/ 400")
    page.fill("#row input", "399")
    page.press("#row input", "Enter")
    page.wait_for_function("document.activeElement.tagName != 'INPUT'")
    press(page, "m", "399 / 399")
    align(page, ANCIENT, MODERN)
    expect(page.locator("#alignment .place")).to_contain_text("/ 8")
    align(page, ancient, modern)
    expect(page.locator("#alignment .place")).to_have_text("399 / 399")
    with running("-m", "hf_ancient", "demo") as restarted:
        page.context.unroute_all()
        page.context.route(lambda url: not url.startswith(restarted), lambda route: route.abort())
        page.goto(restarted)
        page.get_by_role("tab", name="Align").click()
        expect(page.locator("#alignment .place")).to_have_text("399 / 399")
        press(page, "u", "399 / 400")


at_both_widths = pytest.mark.parametrize(
    "page", [{}, {"viewport": {"width": 1280, "height": 720}}], ids=["phone", "desktop"], indirect=True
)


def upload(page, button, path):
    with page.expect_file_chooser() as chooser:
        page.click(button)
    chooser.value.set_files(path)


def open_rows(page, tmp_path, confidences):
    """Rows of very different heights, of which the first has the number 1."""
    rows = (
        {"ancient": f"王得{row}钱。", "modern": "大王得到钱，" * (1 + row % 4 * 9) + "。", "confidence": confidence}
        | {"ancient_ids": [row], "modern_ids": [row]}
        for row, confidence in enumerate(confidences, 1)
    )
    page.get_by_role("tab", name="Align").click()
    upload(page, "#open", write_records(tmp_path / "rows.jsonl", rows))
    expect(page.locator(".place")).to_contain_text(f"/ {len(confidences)}")


def exported_rows(page):
    return [json.loads(line) for line in export(page, ".jsonl").path().read_bytes().splitlines()]


@at_both_widths
def test_the_toolbar_stays_put_and_a_skipped_doubt_stays_skipped(page, tmp_path):
    open_rows(page, tmp_path, [{7: 0.1, 30: 0.2, 15: 0.3, 2: 0.4}.get(row, 1) for row in range(1, 31)])
    button, place = page.locator("[data-command=next]"), page.locator(".place")
    expect(place).to_have_text("7 / 30")
    button.hover()
    box = button.bounding_box()
    for row in (30, 15):
        page.mouse.click(box["x"] + 5, box["y"] + 5)
        expect(place).to_have_text(f"{row} / 30")
        assert button.bounding_box() == box
        expect(page.locator(".current")).to_be_in_viewport()
    expect(page.locator(".legend .reviewed")).to_contain_text("0 ")
    page.keyboard.press("a")
    expect(page.locator(".legend .reviewed")).to_contain_text("1 ")
    page.reload()
    expect(place).to_be_visible()
    press(page, "n", "2 / 30")
    page.keyboard.press("n")
    expect(page.locator(".review .message")).to_contain_text("last doubt")
    expect(place).to_have_text("2 / 30")


@at_both_widths
def test_commands_change_the_outlined_row(page, tmp_path):
    open_rows(page, tmp_path, [1] * 60)
    page.keyboard.type("aj" * 25 + "x")
    expect(page.locator(".place")).to_have_text("26 / 61")
    expect(page.locator(".legend")).to_contain_text("2 unmatched · 27 reviewed", use_inner_text=True)
    page.locator("#row input").press_sequentially("41")
    page.click("[data-command=merge]")
    expect(page.locator(".current")).to_contain_text("王得40钱。王得41钱。")
    rows = exported_rows(page)
    assert [number for number, row in enumerate(rows, 1) if row["reviewed"]] == [*range(1, 28), 41]
    assert (rows[25]["ancient"], rows[25]["modern"]) == ("王得26钱。", "")


def test_each_browser_tab_keeps_to_its_own_review(page):
    align(page, ANCIENT, MODERN)
    expect(page.locator(".place")).to_have_text("1 / 8")
    second = page.context.new_page()
    second.goto(page.url)
    align(second, *invented_passage(20))
    expect(second.locator(".place")).to_contain_text("/ 20")
    page.reload()
    expect(page.locator(".place")).to_be_visible()
    press(page, "m", "1 / 7")
    assert export(page, ".tsv").suggested_filename.startswith("陈胜者-阳城人也")
    assert "".join(row["ancient"] for row in exported_rows(page)) == ANCIENT
    assert len(exported_rows(second)) == 20

    # Both on one review: the one that shows old rows changes nothing.
    second.select_option("#reviews", index=1)
    expect(second.locator(".place")).to_have_text("1 / 7")
    press(page, "m", "1 / 6")
    press(second, "x", "1 / 6")
    expect(second.locator(".review .message")).to_contain_text("changed elsewhere")


def test_reviews_are_listed_started_again_and_deleted(page):
    sides = [[re.sub("[，。、]", "", pair[side]) for pair in PAIRS] for side in (0, 1)]
    reviews, place = page.locator("#reviews option"), page.locator(".place")
    align(page, *(" ".join(side) for side in sides))
    expect(reviews).to_have_count(1)
    align(page, *("\n".join(side) for side in sides))
    expect(reviews).to_have_count(2)
    align(page, MODERN, ANCIENT)
    expect(page.locator(".fault")).to_contain_text("swapped")
    page.reload()
    expect(page.locator(".fault")).to_be_visible()
    expect(reviews).to_have_count(3)

    page.fill("#row input", "1")
    page.click("[data-command=merge]")
    expect(place).to_have_text("1 / 7")
    page.click("[data-command=restart]")
    expect(place).to_contain_text("/ 8")
    page.keyboard.press("u")
    expect(place).to_contain_text("/ 7")
    page.on("dialog", lambda dialog: dialog.accept())
    page.click("[data-command=delete]")
    expect(reviews).to_have_count(2)
    expect(page.locator(".fault")).to_have_count(0)


def test_the_papers_aligner_has_a_review_of_its_own(page):
    align(page, ANCIENT, MODERN)
    expect(page.locator(".place")).to_have_text("1 / 8")
    assert all(row["confidence"] for row in exported_rows(page))
    page.get_by_label("The paper's LCS").check()
    page.click("button#align")
    expect(page.locator("#reviews option")).to_have_count(2)
    assert {row["confidence"] for row in exported_rows(page)} == {None}


def test_an_edit_waits_for_nobodys_alignment(page, address):
    align(page, ANCIENT, MODERN)
    expect(page.locator(".place")).to_have_text("1 / 8")
    book = Client(address, verbose=False).submit(*invented_passage(40_000), True, api_name="/align")
    while book.status().code.name != "PROCESSING":
        page.wait_for_timeout(50)
    press(page, "m", "1 / 7")
    assert not book.done()
    book.result()


def test_a_press_repeated_for_want_of_an_answer_counts_once(page):
    align(page, ANCIENT, MODERN)
    expect(page.locator(".place")).to_have_text("1 / 8")
    held = []
    page.route("**/component_server/", lambda route: held.append(route), times=1)
    page.keyboard.press("m")
    page.wait_for_timeout(1500)
    page.keyboard.press("m")
    held[0].continue_()
    expect(page.locator(".place")).to_have_text("1 / 7")
    expect(page.locator(".review .message")).to_contain_text("was not made")
    assert len(exported_rows(page)) == 7


def test_a_failed_upload_leaves_the_text_in_reach(page, tmp_path):
    page.get_by_role("tab", name="Align").click()
    page.fill("#ancient textarea", ANCIENT)
    (tmp_path / "broken.docx").write_bytes(b"PK")
    upload(page, "#upload-ancient", tmp_path / "broken.docx")
    expect(page.locator(".toast-body")).to_contain_text("broken.docx")
    expect(page.locator("#ancient .error")).to_be_hidden(timeout=3000)
    expect(page.locator("#ancient textarea")).to_have_value(ANCIENT)


def test_punctuating_in_a_browser(page):
    page.get_by_role("tab", name="Punctuate").click()
    page.fill("#bare textarea", "学而时习之不亦说乎")
    page.click("button#punctuate")
    expect(page.locator("#punctuated textarea")).to_have_value("学而时习之，不亦说乎？")
    corrected = "太宗谓侍臣曰为君之道必须先存百姓。"
    page.fill("#punctuated textarea", corrected)
    page.click("#pass-on")
    expect(page.locator("#translation .sentence")).to_have_count(1)
    expect(page.locator("#text textarea")).to_have_value(corrected)
    expect(page.locator("#translation")).not_to_contain_text("punctuation added")


@at_both_widths
def test_the_papers_models_in_a_browser(page):
    page.get_by_role("tab", name="Papers").click()
    page.fill("#compared textarea", f"太子闻之，大怒。{HOSTILE}")
    page.click("#compare")
    for name in ("default", "copy-lstm"):
        expect(page.locator(f"#by-{name} textarea")).to_have_value(re.compile("[一-鿿]"))
        expect(page.locator(f"#attention-{name} tr").first).to_contain_text("太子闻之，大怒。")
    page.fill("#finnish textarea", "Kiitos.\n\nHyvää yötä.")
    page.click("#from-finnish")
    expect(page.locator("#english textarea")).to_have_value(re.compile("^[A-Z].*\n\n[A-Z].*$"))


def test_every_format_downloads(address):
    client = Client(address, verbose=False)
    assert client.config["analytics_enabled"] is False
    client.predict(ANCIENT, MODERN, True, api_name="/align")
    for suffix in EXPORT_SUFFIXES:
        path = client.predict(suffix, api_name="/export")
        assert path.endswith(suffix) and os.path.getsize(path) > 300


def test_limits_hold_for_api_calls(address, tmp_path):
    client = Client(address, verbose=False)
    (tmp_path / "long.txt").write_text("a" * (MAX_ALIGNED + 1))
    (tmp_path / "huge.txt").write_text("a" * 32_000_000)
    for name, arguments in {
        "/translate": ("王" * (MAX_TRANSLATED + 1), "zh", ""),
        "/punctuate": ("王" * (MAX_TRANSLATED + 1),),
        "/compare": ("王" * (MAX_TRANSLATED + 1), "zh"),
        "/finnish": ("a" * (MAX_TRANSLATED + 1),),
        "/align": ("王", "王" * (MAX_ALIGNED + 1), True),
        "/read_ancient": (handle_file(tmp_path / "long.txt"), "utf-8"),
    }.items():
        with pytest.raises(AppError, match="limit"):
            client.predict(*arguments, api_name=name)
    # Without the size in its copy of the settings, the client leaves the check to the server.
    client.config["max_file_size"] = None
    with pytest.raises(Exception, match="413"):
        client.predict(handle_file(tmp_path / "huge.txt"), "utf-8", api_name="/read_ancient")
    with pytest.raises(AppError, match="&lt;b&gt;"):
        client.predict("王至。", "zh", "<b>", api_name="/translate")


def test_twenty_clients_at_once_get_their_own_answers(address):
    def ask(number):
        client = Client(address, verbose=False)
        client.predict(f"王得{number}钱。", f"大王得到{number}个钱。", True, api_name="/align")
        translation = client.predict(f"王得{number}钱。", "zh", "", api_name="/translate")
        with open(client.predict(".tsv", api_name="/export"), encoding="utf-8") as export:
            return translation.count(str(number)), export.read().count(str(number))

    with ThreadPoolExecutor(20) as pool:
        assert list(pool.map(ask, range(7000, 7020))) == [(2, 2)] * 20


def test_the_space_serves_another_model(finnish_model, monkeypatch):
    monkeypatch.setenv("HF_ANCIENT_MODEL", str(finnish_model))
    with running(ROOT / "spaces_app/app.py") as address:
        assert "Good night." in Client(address, verbose=False).predict("Hyvää yötä.", "en", "", api_name="/translate")
