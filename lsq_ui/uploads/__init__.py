"""Users' files: a `store` holds bytes, and `files` decides who may reach them."""
