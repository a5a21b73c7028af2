"""Fits by group. A row depends on its own group's parameters only, so no table of rows × groups is made."""
