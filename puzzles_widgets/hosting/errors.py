"""The error that ends a command. The server raises it too, so it lies below the command line."""


class CommandError(Exception):
    """Why a command cannot go on, in one line."""
