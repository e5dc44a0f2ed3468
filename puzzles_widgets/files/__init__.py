"""Users' files: receiving, reading and writing them safely."""
