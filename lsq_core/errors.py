"""The one exception the core raises for input it cannot use."""


class InputError(ValueError):
    """A refusal. Its text names the cause and the remedy, and is fit to show to a student."""
