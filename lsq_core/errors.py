"""What the core raises for input it cannot use."""


class InputError(ValueError):
    """A refusal. Its text names the cause and the remedy, and is fit to show to a student."""


class TooFewRows(InputError):
    """More data would cure it, so it is no mistake in a table that is still being typed."""
