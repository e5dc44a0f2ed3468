"""What Anki's fields and Markdown share: HTML, LaTeX, clozes and the names of files."""
