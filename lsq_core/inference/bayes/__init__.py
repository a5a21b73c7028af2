"""Prior × likelihood = posterior: in closed form, on a grid, or by sampling."""
