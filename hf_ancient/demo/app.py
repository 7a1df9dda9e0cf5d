"""The whole demo."""

from typing import Any

import gradio as gr

from ..translation.translator import Translator
from .align_tab import add_align_tab
from .limits import MAX_UPLOAD
from .translate_tab import add_punctuate_tab, add_translate_tab
from .views import STYLE

_HOUR = 3600


def launch(translator: Translator, **server: Any) -> gr.Blocks:
    """`server` goes to Gradio's `launch`."""
    with gr.Blocks(title="hf_ancient", analytics_enabled=False, delete_cache=(_HOUR, _HOUR)) as app:
        gr.Markdown("## hf_ancient 文言文 Classical Chinese" if translator.is_chinese else "## hf_ancient")
        add_translate_tab(translator)
        add_align_tab()
        if translator.can_punctuate:
            add_punctuate_tab(translator)
    # System fonts: the stock themes fetch theirs from the web.
    theme = gr.themes.Default(primary_hue="blue", font=["system-ui", "sans-serif"], font_mono=["monospace"])
    app.queue(max_size=200).launch(
        theme=theme,
        css=STYLE,
        max_file_size=MAX_UPLOAD,
        run_history=False,
        share=False,
        ssr_mode=False,
        **server,
    )
    return app
