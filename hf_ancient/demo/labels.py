"""The demo's words in Chinese and English. Gradio chooses by the browser's language, or the visitor's setting."""

import gradio as gr

from ..reports.pages import in_traditional, template_source

_LABELS = {
    "heading": ("## hf_ancient 文言文", "## hf_ancient Classical Chinese"),
    "translate": ("翻译", "Translate"),
    "text": ("原文", "Text"),
    "direction": ("方向", "Direction"),
    "to_modern": ("文言 → 白话", "To modern"),
    "to_classical": ("白话 → 文言", "To classical"),
    "year": ("起始年份", "Starting year"),
    "examples": ("示例", "Examples"),
    "translation": ("译文", "Translation"),
    "download_text": ("下载译文", "Download the translation"),
    "download_page": ("下载本页", "Download this page"),
    "download_handout": ("下载 Word 讲义", "Download a Word handout"),
    "print": ("打印", "Print"),
    "attention": ("注意力图", "Attention picture"),
    "number": ("句子序号", "Sentence number"),
    "show": ("显示", "Show"),
    "align": ("对齐", "Align"),
    "ancient": ("原文", "Original"),
    "modern": ("译文", "Translation"),
    "upload_ancient": ("上传原文", "Upload the original"),
    "upload_modern": ("上传译文", "Upload the translation"),
    "encoding": ("上传文件的编码", "Encoding of uploads"),
    "open": ("打开导出的文件", "Open an export"),
    "method": ("对齐方法", "Method"),
    "method_default": ("默认", "Default"),
    "method_lcs": ("论文的 LCS（无置信度）", "The paper's LCS (no confidences)"),
    "worst_first": ("最存疑的在前", "Worst doubts first"),
    "by_clause": ("按分句拆分和移动", "Split and move by clauses"),
    "format": ("格式", "Format"),
    "export": ("导出", "Export"),
    "punctuate": ("标点", "Punctuate"),
    "bare": ("无标点文言", "Unpunctuated text"),
    "result": ("结果（可修改）", "Result, which you can correct"),
    "pass_on": ("翻译此结果", "Translate the result"),
    "papers": ("论文", "Papers"),
    "about_first_paper": (
        "### 文言与白话\n第一篇论文的模型与默认模型对照。"
        "下方是第一句的注意力图：译文每字一行，颜色越深，模型越关注该列的原文。",
        "### Classical and modern Chinese\nThe first paper's model beside the default one. Under each is its attention "
        "in the first sentence: a row for each character that it wrote, darker where it looked.",
    ),
    "compare": ("对照", "Compare"),
    "default_model": ("默认模型（Transformer）", "The default model (Transformer)"),
    "first_paper": ("论文的模型（copy-lstm）", "The paper's model (copy-lstm)"),
    "about_second_paper": (
        "### 芬兰语译英语\n第二篇论文的模型（char-lstm）逐字母翻译。它很小，常常出错。",
        "### Finnish to English\nThe second paper's model (char-lstm) translates a letter at a time. It is small, and "
        "often wrong.",
    ),
    "finnish": ("芬兰语（每行一句）", "Finnish, a sentence a line"),
    "english": ("英语", "English"),
}
# Gradio's own keys share the table.
_PREFIX = "hf_ancient_"
_CHINESE = {_PREFIX + key: chinese for key, (chinese, _) in _LABELS.items()}
I18N = gr.I18n(
    en={_PREFIX + key: english for key, (_, english) in _LABELS.items()},
    zh=_CHINESE,
    **{"zh-CN": _CHINESE, "zh-TW": {key: in_traditional(text) for key, text in _CHINESE.items()}},
)
# Gradio knows Chinese only as zh-CN and zh-TW, and gives zh-HK or zh-Hans English. It has chosen before any script of
# ours runs, so this calls what its Settings do.
CHOOSE_CHINESE = """<script>
if (navigator.language.startsWith('zh')) {
  const locale = new Intl.Locale(navigator.language).maximize().script === 'Hant' ? 'zh-TW' : 'zh-CN';
  const core = performance.getEntriesByType('resource').find(({ name }) => /assets.core-[^/]+js$/.test(name));
  if (core) import(core.name).then((gradio) => gradio.changeLocale(locale));
}
</script>"""
# Results and errors carry both languages, as Gradio translates only whole labels. It sets the page's `lang`.
STYLE = f"""{template_source("languages.css")}
html:not(:lang(zh)) .cause, html:lang(zh) .toast-title {{ display: none }}
"""


def label(key: str) -> gr.i18n.I18nData:
    assert key in _LABELS
    return I18N(_PREFIX + key)
