"""The opponents that can be asked for by name."""

from ..engine import Bot, random_bot

LEVELS: dict[str, Bot] = {"random": random_bot}
