"""Users' files: a `store` holds bytes, `files` decides who may reach them, `routes` takes them in."""
