"""What may confine a bot, and how a result says which did."""

from collections.abc import Collection, Iterable

LANDLOCK = "Landlock"
SECCOMP = "seccomp"
SEATBELT = "Seatbelt"
HOOKS = "audit hooks"
TRUST = "trust"
"""What stands in place of any guard, where the lecturer trusts the bots."""


def holds_everything(guards: Collection[str]) -> bool:
    """Whether the operating system holds compiled code too, in all that it might do."""
    return SEATBELT in guards or (LANDLOCK in guards and SECCOMP in guards)


def say_which_held(guards_of_games: Iterable[tuple[str, ...]]) -> list[str]:
    """A sentence for each way in which bots from files played. A cluster may have several."""
    return [_sentence(guards) for guards in sorted({*guards_of_games}) if guards]


def _sentence(guards: tuple[str, ...]) -> str:
    system = " and ".join(guard for guard in guards if guard != HOOKS)
    if TRUST in guards:
        return "The bots were trusted, and not confined."
    if holds_everything(guards):
        return f"The bots were confined by the operating system ({system})."
    if system:
        return (
            f"The bots were confined by Python's audit hooks, and only in part by the operating "
            f"system ({system}). The hooks do not stop compiled code."
        )
    return "The bots were confined by Python's audit hooks, which do not stop compiled code."
