"""Fit my data: its controls, what they do, and the result as plain data, which the report shares."""
