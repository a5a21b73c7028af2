"""A scene's data, its fit and its cached results."""
