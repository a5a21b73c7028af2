"""What the scripts need in order to repeat a lens of Uncertainty."""
