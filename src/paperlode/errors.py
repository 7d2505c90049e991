"""Errors that a user can act on. The command line prints their message, without a traceback."""


class PaperlodeError(Exception):
    """The work could not be done. The message names the cause and the remedy."""

    exit_status = 1


class UsageError(PaperlodeError):
    """The call itself is wrong: an option, a path, or a file that an option names."""

    exit_status = 2
