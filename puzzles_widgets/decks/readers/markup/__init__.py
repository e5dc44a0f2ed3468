"""What the cells of several formats hold: HTML, LaTeX, clozes and embedded files."""
