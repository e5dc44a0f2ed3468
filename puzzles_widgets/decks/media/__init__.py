"""Photos and sounds, and the folders, zips and uploads that hold them."""
