"""The ways to a minimum that students watch: grids, optimizers and hand methods."""
