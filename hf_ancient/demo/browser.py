"""What a visitor's browser keeps and is given."""

import tempfile
from pathlib import Path

import gradio as gr
from gradio.utils import get_upload_folder

# A random name that outlives the server. Inside another site's frame, as on a Space, a cookie must be partitioned.
NAME_THE_VISITOR = """<script>
{
  const random = Array.from(crypto.getRandomValues(new Uint32Array(6)), (part) => part.toString(36)).join('');
  const name = document.cookie.match(/hf_ancient_visitor=(\\w+)/)?.[1] ?? random;
  const reach = top === self ? 'SameSite=Lax' : 'SameSite=None; Secure; Partitioned';
  document.cookie = `hf_ancient_visitor=${name}; path=/; max-age=34560000; ${reach}`;
  // Read before Gradio selects its first tab.
  try { window.keptTab = sessionStorage.getItem('hf_ancient tab') } catch {}
}
</script>"""
DOWNLOAD = (
    "(file) => { Object.assign(document.createElement('a'), { href: file.url, download: file.orig_name }).click() }"
)


def visitor(request: gr.Request) -> str:
    """A program that calls the API has no cookie, and is known for as long as its client lives."""
    return request.cookies.get("hf_ancient_visitor") or f"client {request.session_hash}"


def shown_html(markup: str) -> str:
    """Gradio would take this mark in a user's text for one of its labels."""
    return markup.replace("__i18n__", "&#95;_i18n__")


def remember(name: str) -> str:
    """A script that keeps its argument until the browser's tab is closed."""
    return f"(text) => {{ try {{ sessionStorage.setItem('hf_ancient {name}', text ?? '') }} catch {{}} }}"


def recall(name: str) -> str:
    """A script that puts what was kept, if anything, in place of its first argument."""
    kept = f"sessionStorage.getItem('hf_ancient {name}')"
    return f"(first, ...rest) => {{ try {{ first = {kept} || first }} catch {{}} return [first, ...rest] }}"


def keep_in_browser(app: gr.Blocks, box: gr.Textbox | gr.Radio) -> None:
    """Gradio reloads the page when a lost connection comes back, which would wipe what was typed."""
    box.change(None, box, js=remember(box.elem_id))
    app.load(None, box, box, js=f"(value) => ({recall(box.elem_id)})(value)[0]")


def keep_tab(app: gr.Blocks, tabs: gr.Tabs) -> None:
    for tab in tabs.children:
        tab.select(None, js=f"() => {{ try {{ sessionStorage.setItem('hf_ancient tab', '{tab.id}') }} catch {{}} }}")
    app.load(
        None, None, tabs, js=f"() => ({{ __type__: 'update', selected: window.keptTab ?? '{tabs.children[0].id}' }})"
    )


def download_path(name: str) -> Path:
    """In Gradio's own folder, a file is served without a copy and deleted with its cache."""
    Path(get_upload_folder()).mkdir(parents=True, exist_ok=True)
    return Path(tempfile.mkdtemp(dir=get_upload_folder()), name)
