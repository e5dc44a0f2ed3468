"""The board in the page: from a live game's snapshots to pixels, and back from a click."""
