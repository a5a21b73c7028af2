"""Solvers that split a fit into plainer ones, and pass each to the solver that suits it."""
