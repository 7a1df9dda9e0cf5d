"""With the shipped model, unless a test says otherwise."""

import json
import re
import shutil
from itertools import count, islice

import pytest
import torch
from datasets import Dataset
from hypothesis import given, settings
from hypothesis import strategies as st
from safetensors import safe_open
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    BartConfig,
    BartForConditionalGeneration,
    pipeline,
)

import hf_ancient.translation.pipeline
from hf_ancient import InputError, punctuate, translate, translate_document
from hf_ancient.engine.card import SHIPPED_MODEL
from hf_ancient.text.punctuation import MARKS, strip_marks
from hf_ancient.translation.api import load_translator
from tests.samples import ANCIENT

ANY_TEXT = st.lists(
    st.sampled_from(
        [
            *ANCIENT.split("，"),
            *"，。“”「」《》 \t\n\r\x0c\u2028𠮷\ue000\ufdd0①",
            "\r\n",
            "AB",
            "12",
            "葛\U000e0100",
        ]
    )
    | st.text(max_size=3),
    max_size=12,
).map("".join)


def test_the_shipped_weights_are_small_halves_that_load_as_float32():
    shards = list(SHIPPED_MODEL.glob("*.safetensors"))
    assert sum(shard.stat().st_size for shard in shards) <= 25_000_000
    for shard in shards:
        assert shard.stat().st_size < 16 * 2**20
        with safe_open(shard, "pt") as tensors:
            assert {tensors.get_slice(name).get_dtype() for name in tensors.keys()} == {"F16"}  # noqa: SIM118
    assert AutoModelForSeq2SeqLM.from_pretrained(SHIPPED_MODEL).dtype == torch.float32


def test_stock_transformers_is_enough_for_a_sentence():
    tokenizer, model = (
        AutoTokenizer.from_pretrained(SHIPPED_MODEL),
        AutoModelForSeq2SeqLM.from_pretrained(SHIPPED_MODEL),
    )
    generated = model.generate(**tokenizer("將軍𠮷䶮守城三月。", return_tensors="pt"))
    assert "将军𠮷䶮" in tokenizer.batch_decode(generated, skip_special_tokens=True)[0]


def test_both_directions():
    assert "说" in translate("王曰：“可。”")
    assert "曰" in translate("大王说：“可以。”", to="ancient")


def test_forty_sentences_in_a_paragraph():
    facts = [(f"{month}月", f"{place}州") for month in "二三四五六七八九" for place in "荆扬徐幽并"]
    text = "".join(f"{month}，帝至{place}。" for month, place in facts)
    sentences = translate_document(text)
    for sentence, (month, place) in zip(sentences, facts, strict=True):
        assert month in sentence.translation and place in sentence.translation


def test_a_sentence_too_long_for_the_model_loses_no_clause():
    names = [surname + name for surname in "赵钱孙李周吴郑王" for name in ("德芳", "元吉", "思明", "光弼")]
    output = translate("，".join(f"以{name}为将军" for name in names) + "。")
    assert [name for name in names if name not in output] == []
    assert output.count("。") == 1


def test_unpunctuated_text():
    (sentence,) = translate_document("客至主人出迎置酒于堂")
    assert sentence.source == "客至主人出迎置酒于堂" and sentence.flags == ("punctuated",)
    assert all(part in sentence.translation for part in ("客人", "主人", "酒", "，"))


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("将军𠮷䶮守城三月。", ["𠮷䶮"]),
        ("乾封二年，僧至洛陽。", ["乾封", "洛陽"]),
        ("太子李承乾有過，左庶子于志寧曰：「不可。」", ["李承乾", "于志寧", "說", "「", "」"]),
        (f"王得{'https://example.org/a,b' * 9}而还。", ["https://example.org/a,b" * 9]),
        ("魏徵谏，上从之。", ["魏徵"]),
        (
            "\u3000[1]王得Apple's iPhone 3,000枚，赐\ue844将军。①",
            ["\u3000[1]", "Apple's iPhone 3,000", "\ue844", "。①"],
        ),
        ("、".join(f"得{number}" for number in range(101, 121)), list(map(str, range(101, 121)))),
    ],
)
def test_what_must_pass_through(text, kept):
    output = translate(text)
    assert [part for part in kept if output.count(part) != 1] == []


def test_the_script_can_be_chosen():
    assert "说" in translate("王曰：「東歸。」", script="simplified")
    assert "說" in translate("王曰：“东归。”", script="traditional")


def test_real_repetition_does_not_run_away():
    assert len(translate("善哉善哉善哉善哉！")) < 25


@pytest.mark.parametrize("text", ["王曰：“可。”遂行。", '王曰："吾老矣。不能用也。"遂行。'])
def test_quotes_stay_balanced(text):
    assert re.sub('[^“”"]', "", translate(text)) == "“”"


def test_dates():
    text = "六月辛卯，中山王焉薨。"
    (unknown,) = translate_document(text)
    assert "六月辛卯" in unknown.translation and unknown.flags == ("date_kept",)
    (known,) = translate_document(text, year=90)
    assert "六月十二日（辛卯）" in known.translation and known.dates[0].day == 12 and 0 < known.confidence <= 1
    assert "十二" not in translate(text, year=90, dates="keep")


def test_a_date_runs_on_through_a_text_and_not_through_a_list():
    lines = ["崇宁四年春正月，大赦。", "丙戌，置院。"]
    assert "十七日（丙戌）" in translate("\n".join(lines))
    assert "十七" not in translate(lines)[1]


def test_text_without_chinese_comes_back_with_a_warning():
    with pytest.warns(UserWarning, match="no Chinese"):
        assert translate("Hello, world.\n42") == "Hello, world.\n42"


@pytest.mark.filterwarnings("ignore:there is no Chinese")
@given(ANY_TEXT)
def test_lines_in_equal_lines_out_and_sources_lose_nothing(toy_model, text):
    lines, outputs = re.split("\r?\n", text), re.split("\r?\n", translate(text, model=toy_model))
    assert [bool(line.strip()) for line in outputs] == [bool(line.strip()) for line in lines]
    sources = "".join(sentence.source for sentence in translate_document(text, model=toy_model))
    assert sources == "".join(line for line in lines if line.strip())


def test_output_starts_before_the_input_ends(toy_model):
    endless = ("天地。" for _ in count())
    assert len(list(islice(load_translator(toy_model).translate_documents([endless]), 3))) == 3


@settings(max_examples=100)
@given(ANY_TEXT | st.just(strip_marks(ANCIENT) * 9))
def test_punctuate_only_adds_marks(text):
    punctuated = punctuate(text)
    assert re.fullmatch(f"[{MARKS}]?".join(map(re.escape, text)) + f"[{MARKS}]?", punctuated)


def test_punctuate_finds_breaks_at_any_length_and_leaves_punctuated_text():
    assert punctuate("学而时习之不亦说乎") == "学而时习之，不亦说乎？"
    assert punctuate([ANCIENT, ""]) == [ANCIENT, ""]
    assert max(map(len, re.split(f"[{MARKS}]", punctuate(strip_marks(ANCIENT) * 30)))) < 25


@pytest.mark.parametrize(
    "options", [{"to": "fr"}, {"year": "soon"}, {"dates": "guess"}, {"script": "seal"}, {"model": "./gone"}]
)
def test_bad_options(options):
    with pytest.raises(InputError):
        translate("王至。", **options)


def test_another_language_pair_gets_no_chinese_handling(finnish_model):
    assert translate(" Hyvää yötä.\n\nKiitos paljon!", model=finnish_model) == " Good night.\n\nThanks a lot!"
    with pytest.raises(InputError, match="punctuate"):
        punctuate("王至", model=finnish_model)


def test_a_stock_checkpoint_gets_documents_and_dates(toy_model, tmp_path):
    tokenizer = AutoTokenizer.from_pretrained(toy_model)
    sizes = {
        f"{part}_{name}": 1 for part in ("encoder", "decoder") for name in ("layers", "attention_heads", "ffn_dim")
    }
    torch.manual_seed(0)
    BartForConditionalGeneration(BartConfig(vocab_size=len(tokenizer), d_model=8, **sizes)).save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    sentences = translate_document("六月辛卯，王薨。\n天地。", model=tmp_path, languages=("ancient", "modern"), year=90)
    assert [sentence.line for sentence in sentences] == [1, 2] and "十二日（辛卯）" in sentences[0].translation
    with pytest.raises(InputError, match="--languages"):
        translate("王至。", model=tmp_path, to="modern")


@pytest.mark.parametrize("damage", ["pickle", "truncated"])
def test_weights_load_from_whole_safetensors_only(toy_model, tmp_path, damage):
    weights = shutil.copytree(toy_model, tmp_path / "model") / "model.safetensors"
    if damage == "pickle":
        torch.save(
            load_translator(toy_model).backend.checkpoint()[0].state_dict(), weights.with_name("pytorch_model.bin")
        )
        weights.unlink()
    else:
        weights.write_bytes(weights.read_bytes()[:999])
    with pytest.raises(InputError, match="safetensors"):
        translate("王至。", model=weights.parent)


def test_the_pipeline_task(toy_model):
    assert hf_ancient.translation.pipeline.TASK == "classical-translation"
    task = pipeline("classical-translation", model=str(toy_model))
    assert task("天曰地玄。") == [{"translation_text": "天说道地玄。"}]
    assert [row["translation_text"] for row in task(["天说道地玄。", ""], to="ancient")] == ["天曰地玄。", ""]


def test_a_dataset_map_away(toy_model):
    rows = Dataset.from_dict({"ancient": ["天曰地玄。", "宇宙洪荒。"]})
    rows = rows.map(lambda batch: {"modern": translate(batch["ancient"], model=toy_model)}, batched=True)
    assert list(rows["modern"]) == ["天说道地玄。", "宇宙洪荒。"]


def test_the_command_gives_what_python_does_in_each_format(command, tmp_path):
    path = tmp_path / "in.txt"
    path.write_bytes("王至。\r\n\r\n六月辛卯，乃还。".encode("gb18030"))
    arguments = ["translate", "-i", path, "--encoding", "gb18030", "--year", "90"]
    first, last = translate(["王至。", "六月辛卯，乃还。"], year=90)
    assert command(*arguments).out == f"{first}\n\n{last}\n"
    rows = [line.split("\t")[:2] for line in command(*arguments, "--format", "side-by-side").out.splitlines()]
    assert rows == [["王至。", first], [""], ["六月辛卯，乃还。", last]]
    records = [json.loads(line) for line in command(*arguments, "--format", "jsonl").out.splitlines()]
    assert [(record["line"], record["translation"]) for record in records] == [(1, first), (3, last)]
    assert command("translate", "王至。", "--year", "-403").out == first + "\n"


def test_the_punctuate_command_keeps_line_ends(command, tmp_path):
    (tmp_path / "in.txt").write_bytes("学而时习之不亦说乎\r\n\r\nabc".encode())
    assert command("punctuate", "-i", tmp_path / "in.txt", "-o", tmp_path / "out.txt").status == 0
    assert (tmp_path / "out.txt").read_bytes().decode() == "学而时习之，不亦说乎？\r\n\r\nabc"


@pytest.mark.parametrize("name", ["translate", "punctuate"])
def test_the_commands_refuse_bad_input_and_write_nothing(command, tmp_path, name):
    path = tmp_path / "in.txt"
    path.write_bytes(b"")
    assert command(name, "-i", path).failed_with(path, "empty")
    path.write_bytes("王至。\n".encode() * 3000 + "乃还。".encode("gb18030"))
    assert command(name, "-i", path, "-o", path).failed_with(path, "input")
    assert command(name, "-i", path, "-o", tmp_path / "out.txt").failed_with(path, "--encoding")
    assert command(name, "王至。", "--model", tmp_path / "gone").failed_with("gone", "no model")
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize("beams", [1, 3])
def test_confidence_ignores_the_other_sentences_of_a_batch(beams):
    (alone,) = translate_document("王至。", beams=beams)
    beside, _ = translate_document("王至。太子闻之，大怒，遣使者往告诸将，使引兵还。", beams=beams)
    assert beside.confidence == pytest.approx(alone.confidence, abs=0.02)
