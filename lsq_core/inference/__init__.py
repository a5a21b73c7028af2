"""What a fit says about the data: tests, intervals, diagnostics and reports."""
