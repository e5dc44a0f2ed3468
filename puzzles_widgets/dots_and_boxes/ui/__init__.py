"""The Dots and Boxes widget, with its panels and its fields."""
