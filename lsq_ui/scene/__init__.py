"""A scene is every setting on the page: `settings` declares, `kinds` checks and `links` stores them."""
