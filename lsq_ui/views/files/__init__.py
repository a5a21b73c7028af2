"""A user's data on the page: the table, and how its file was read."""
