"""Finds minima. One solver is chosen for a problem, and everything else asks it."""
