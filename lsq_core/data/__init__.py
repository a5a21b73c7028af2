"""Tables: read, simulated and selected from."""
