"""Bots: how one is called, and those that can play any game."""
