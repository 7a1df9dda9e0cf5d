"""Test texts. The classical ones are in the public domain; their translations are model-written."""

import io
import json
import os
import random
import socket
import subprocess
import sys
import tarfile
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import psutil

from hf_ancient.engine.running import Hypothesis

ROOT = Path(__file__).parents[1]
PAIRS = [
    ("陈胜者，阳城人也，字涉。", "陈胜是阳城人，表字叫涉。"),
    ("吴广者，阳夏人也，字叔。", "吴广是阳夏人，表字叫叔。"),
    ("陈涉少时，尝与人佣耕。", "陈涉年轻的时候，曾经和别人一起受雇耕地。"),
    (
        "二世元年七月，发闾左適戍渔阳，九百人屯大泽乡。",
        "秦二世元年七月，朝廷征发贫民去戍守渔阳，九百人驻扎在大泽乡。",
    ),
    ("陈胜、吴广皆次当行，为屯长。", "陈胜、吴广都被编进队伍，担任屯长。"),
    ("会天大雨，道不通，度已失期。", "正赶上天下大雨，道路不通，估计已经误了期限。"),
    ("失期，法皆斩。", "误了期限，按照法律都要斩首。"),
    ("吴广素爱人，士卒多为用者。", "吴广一向爱护别人，士卒大多愿意为他效力。"),
]
ANCIENT, MODERN = ("".join(side) for side in zip(*PAIRS, strict=True))


def invented_pairs(count, seed=0):
    """Random sentences whose "translations" keep about two characters in three, among new ones."""
    rng = random.Random(seed)
    common = [chr(code) for code in range(0x4E00, 0x9FA5) if chr(code).encode("gb2312", "ignore")]
    pairs = []
    for _ in range(count):
        clauses = [rng.choices(common, k=rng.randint(4, 8)) for _ in range(rng.randint(2, 4))]
        modern = [
            "".join(rng.choice([c, c + rng.choice(common), rng.choice(common) + "的"]) for c in clause)
            for clause in clauses
        ]
        pairs.append(("，".join(map("".join, clauses)) + "。", "，".join(modern) + "。"))
    return pairs


def invented_passage(count, seed=0):
    return tuple("".join(side) for side in zip(*invented_pairs(count, seed), strict=True))


def toy_pairs(count, seed=0):
    """A task that a tiny model learns in seconds: copy the sentence, and write 曰 as 说道."""
    rng = random.Random(seed)
    sources = ("".join(rng.choices("天地玄黄宇宙洪荒日月盈昃曰", k=rng.randint(3, 6))) + "。" for _ in range(count))
    return [(source, source.replace("曰", "说道")) for source in sources]


def write_records(path, records):
    path.write_text("".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records), encoding="utf-8")
    return path


def write_pairs(path, pairs, fields=("ancient", "modern")):
    return write_records(path, (dict(zip(fields, pair, strict=True)) for pair in pairs))


def paired(beads):
    return [(bead.ancient.strip(), bead.modern.strip()) for bead in beads if bead.ancient and bead.modern]


TINY = {
    "copy-transformer": {
        "hidden_size": 32,
        "num_attention_heads": 2,
        "encoder_layers": 1,
        "decoder_layers": 1,
        "encoder_ffn_size": 32,
        "decoder_ffn_size": 32,
    },
    "copy-lstm": {"embedding_size": 16, "hidden_size": 16, "window": 3},
    "char-lstm": {"hidden_size": 16},
}


def tiny_options(architecture="copy-transformer", **changes):
    settings = TINY[architecture] | {"batch_tokens": 400, "batches_per_step": 2, "warmup_steps": 2} | changes
    return [
        "--arch",
        architecture,
        *(f"--set={name}={json.dumps(value)}" for name, value in settings.items()),
    ]


@contextmanager
def serving(handler):
    """Yield the address of a server on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def serving_bytes(content):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.end_headers()
            self.wfile.write(content)

    return serving(Handler)


def archive(files):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as tar:
        for name, text in files.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(text.encode())
            tar.addfile(entry, io.BytesIO(text.encode()))
    return packed.getvalue()


class RecordingBackend:
    """Keeps the segments that it is given, and answers from `answers` or else with the source."""

    def __init__(self, traits, answers=None):
        self.traits, self.answers, self.segments = traits, answers or {}, []

    def translate(self, segments, job):
        self.segments += segments
        return [self.answers.get(segment.text, Hypothesis(segment.text)) for segment in segments]


@contextmanager
def running(*arguments, python=sys.executable):
    """Yield the address of a demo in a process of its own."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen([python, *arguments], env=os.environ | {"GRADIO_SERVER_PORT": str(port)}) as process:
        try:
            while not (
                listening := [c.laddr for c in psutil.Process(process.pid).net_connections() if c.status == "LISTEN"]
            ):
                assert process.poll() is None
                time.sleep(0.2)
            assert listening == [("127.0.0.1", port)]
            time.sleep(2)  # Gradio listens a moment before its queue runs.
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


def write_pdf(path, pages):
    """Each page is a list of lines. The font is one that a viewer supplies, so the file needs none."""
    font = (
        "<< /Type /Font /Subtype /Type0 /BaseFont /STSong-Light /Encoding /UniGB-UCS2-H /DescendantFonts "
        "[<< /Type /Font /Subtype /CIDFontType0 /BaseFont /STSong-Light "
        "/CIDSystemInfo << /Registry (Adobe) /Ordering (GB1) /Supplement 2 >> >>] >>"
    )
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>", f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>"]
    for lines in pages:
        shown = " ".join(f"<{line.encode('utf-16-be').hex()}> Tj T*" for line in lines)
        stream = f"BT /F 12 Tf 20 TL 50 700 Td {shown} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << /F {font} >> >> >>",
            f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R >>\n%%EOF\n")
    return path
