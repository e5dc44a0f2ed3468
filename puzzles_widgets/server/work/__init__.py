"""How one event loop serves every game: turns on the loop, and workers for all that is slow."""
