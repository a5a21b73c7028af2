"""A scene is every setting on the page. `settings` declares them, `kinds` checks them, `links` stores them."""
