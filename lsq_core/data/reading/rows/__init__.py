"""Leaves out the rows that are not observations."""
