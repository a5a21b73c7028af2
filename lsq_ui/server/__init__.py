"""The application, its Flask routes and its command."""
