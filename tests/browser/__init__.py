"""Tests in real browsers. It is a package, so that they can share one browser."""
