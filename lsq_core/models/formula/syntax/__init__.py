"""Reading typed text: its tokens, its names, its grammar, and the two sides of a model's equation."""
