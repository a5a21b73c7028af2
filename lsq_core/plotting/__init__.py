"""What a fit's figure shows, worked out once for the page and for `Fit.plot`."""
