"""The one error that front ends show to the user."""


class UserError(Exception):
    """A failure whose one-line message names the cause and the remedy."""
