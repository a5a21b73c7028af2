"""Where to start a formula's fit: `draws` proposes, `frequencies` tunes waves, and `search` chooses."""
