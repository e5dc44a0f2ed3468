"""The manual as a site. `make docs` builds it from the repository's root, into build/site."""

import re
import sys
from pathlib import Path

from pygments.lexers import TextLexer

import puzzles_widgets as pw

sys.path.insert(0, str(Path(__file__).parent))

project = "puzzles_widgets"
release = pw.__version__
extensions = ["myst_parser", "sphinx.ext.autodoc", "boards", "reference"]

root_doc = "docs/index"
include_patterns = ["docs/*.md", "benchmarks/README.md", "CHANGELOG.md"]
exclude_patterns = [".*", "build"]
myst_heading_anchors = 3
smartquotes = False  # or --flags would get dashes

add_module_names = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
toc_object_entries_show_parents = "hide"

html_theme = "furo"
html_title = project
html_static_path = ["static"]
html_css_files = ["boards.css"]
html_extra_path = ["index.html"]
html_copy_source = False
html_show_copyright = False


def add_navigation(app, page, source):
    """Make the sidebar from the first page's lists of links, which a git host can show too."""
    if page != root_doc:
        return
    for caption, links in re.findall(r"^## (.+)\n\n((?:- .+\n)+)", source[0], re.MULTILINE):
        pages = "\n".join(re.findall(r"\]\((.+)\.md\)", links))
        source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {caption}\n\n{pages}\n```\n"


def setup(app):
    app.connect("source-read", add_navigation)
    app.add_lexer("nginx", TextLexer)  # Pygments' own fails on proxy_cookie_flags
