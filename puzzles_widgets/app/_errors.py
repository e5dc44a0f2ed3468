class CommandError(Exception):
    """Why a command cannot go on, in one line for the terminal."""
