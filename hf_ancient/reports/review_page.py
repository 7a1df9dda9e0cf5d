"""One self-contained page for checking an alignment. It has no script, and its policy allows none."""

from collections.abc import Sequence
from typing import TextIO

from ..alignment.beads import Bead
from ..alignment.review import status
from ..storage.escaping import markup_text
from ..text.overlap import shared_runs
from ..text.plurals import counted

_LINKS = 20
_HEAD = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>TITLE</title>
<style>
body { font: 16px/1.7 system-ui, sans-serif; color: #222; background: #fff;
  max-width: 70rem; margin: auto; padding: 1rem }
h1 { font-size: 1.3rem; margin: 0 }
p { margin: .3rem 0 }
table { border-collapse: collapse; table-layout: fixed; width: 100%; margin-top: .7rem }
th { position: sticky; top: 0; background: #eceae4; text-align: left; font-size: .85rem }
th, td { padding: .35rem .5rem; border-bottom: 1px solid #ddd; vertical-align: top; overflow-wrap: anywhere }
td[lang] { white-space: pre-wrap }
td:not([lang]) { color: #666; font-size: .8rem; line-height: 2.1 }
mark { background: none; color: #0b57a4; font-weight: 600 }
mark.finding { background: #ffd48a; color: inherit; border-radius: .2rem }
.doubtful { background: #ffe9c2 }
.unmatched { background: #f1f1f1; color: #555 }
tr { scroll-margin-top: 30vh }
tr:target { outline: 2px solid #c26a00 }
#doubts:checked ~ table .sure, #doubts:checked ~ table .reviewed { display: none }
</style></head><body>
<h1>TITLE</h1>
"""


def page_head(title: str) -> str:
    return _HEAD.replace("TITLE", title)


def marked_sides(ancient: str, modern: str) -> list[str]:
    """Both texts as markup, with the characters that they share in <mark>."""
    return [
        "".join(f"<mark>{markup_text(text)}</mark>" if shared else markup_text(text) for text, shared in runs)
        for runs in shared_runs(ancient.strip(), modern.strip())
    ]


def write_review_page(beads: Sequence[Bead], file: TextIO) -> None:
    statuses = list(map(status, beads))
    doubts = sorted((bead.confidence, row) for row, bead in enumerate(beads, 1) if statuses[row - 1] == "doubtful")
    unmatched = statuses.count("unmatched")
    file.write(page_head("对齐校阅 Alignment review"))
    file.write(
        f'<p>{counted(len(beads) - unmatched, "pair")} · <span class="doubtful">{len(doubts)} doubtful 存疑</span> · '
        f'<span class="unmatched">{unmatched} unmatched 未配对</span> · <mark>shared characters 共有字</mark></p>\n'
    )
    if doubts:
        links = " ".join(f'<a href="#row{row}">{row}</a>' for _, row in doubts[:_LINKS])
        file.write(f"<p>最存疑 Most doubtful: {links}</p>\n")
    file.write(
        '<input type="checkbox" id="doubts"> <label for="doubts">只看存疑和未配对 Only doubtful and unmatched</label>\n'
        '<table><thead><tr><th style="width:2.6rem">#</th><th>原文 Ancient</th><th>译文 Modern</th>'
        '<th style="width:2.6rem" title="Confidence">信度</th></tr></thead><tbody>\n'
    )
    for row, (bead, kind) in enumerate(zip(beads, statuses, strict=True), 1):
        ancient, modern = marked_sides(bead.ancient, bead.modern)
        confidence = "" if bead.confidence is None else f"{bead.confidence:.2f}"
        file.write(
            f'<tr id="row{row}" class="{kind}"><td>{row}</td><td lang="lzh">{ancient}</td>'
            f'<td lang="zh">{modern}</td><td>{confidence}</td></tr>\n'
        )
    file.write("</tbody></table></body></html>\n")
