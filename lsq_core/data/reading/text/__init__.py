"""Cuts delimited text into cells."""
