"""Word, PDF, EPUB, HTML and Markdown into text."""
