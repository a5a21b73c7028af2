"""The solver for everything that has no closed form."""
