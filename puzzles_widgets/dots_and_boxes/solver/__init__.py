"""The exact solver, and the theory of control that the expert falls back on."""
