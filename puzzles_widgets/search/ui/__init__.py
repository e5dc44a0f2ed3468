"""The widget that shows traces: `viewer` has a `pane` for each, with a `tree_view` and a board."""
