"""Failures that a user can act on."""


class UserError(Exception):
    """Its message names the cause and what to do, and is shown as it is, without a traceback."""
