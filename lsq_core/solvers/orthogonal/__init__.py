"""Errors in x as well as y: `nearest` has the geometry, and `rows` applies it to a model."""
