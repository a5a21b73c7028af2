"""What people take from a fit: values with their uncertainties and units, and readings off the curve."""
