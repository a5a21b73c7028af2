"""Finds the table and its header among a file's first rows."""
