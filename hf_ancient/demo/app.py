"""The whole demo."""

from typing import Any

import gradio as gr

from ..library.memory import Memory
from ..reports.pages import template_source
from ..translation.glossary import Glossary
from ..translation.translator import Translator
from . import align_tab, dictionary, labels
from .browser import NAME_THE_VISITOR, keep_tab
from .limits import MAX_UPLOAD
from .papers_tab import add_papers_tab
from .translate_tab import TranslateTab
from .translating import Model
from .views import PRINT_STYLE, STYLE

_HOUR = 3600


def launch(
    translator: Translator, memory: Memory | None = None, glossary: Glossary | None = None, **server: Any
) -> gr.Blocks:
    """`server` goes to Gradio's `launch`."""
    with gr.Blocks(title="hf_ancient", analytics_enabled=False, delete_cache=(_HOUR, _HOUR)) as app:
        gr.Markdown(labels.label("heading") if translator.is_chinese else "## hf_ancient")
        with gr.Tabs() as tabs:
            model = Model(translator, memory, glossary)
            translating = TranslateTab(app, model)
            align_tab.add_align_tab(app)
            if translator.can_punctuate:
                translating.add_punctuate_tab(tabs)
            add_papers_tab(app, model)
        keep_tab(app, tabs)
    # System fonts: the stock themes fetch theirs from the web.
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    app.queue(max_size=200).launch(
        theme=theme,
        css=STYLE + labels.STYLE + template_source("reading.css") + dictionary.STYLE + align_tab.STYLE,
        head=f"{NAME_THE_VISITOR}{labels.CHOOSE_CHINESE}<style>{PRINT_STYLE}</style>",
        i18n=labels.I18N,
        max_file_size=MAX_UPLOAD,
        run_history=False,
        share=False,
        ssr_mode=False,
        **server,
    )
    return app
