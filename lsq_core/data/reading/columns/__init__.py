"""Turns columns of text into numbers, dates and labels."""
