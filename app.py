"""`python app.py` serves the dashboard on this computer; `gunicorn app:server` serves a class."""

from lsq_ui.server.application import create_app
from lsq_ui.server.cli import main

if __name__ == "__main__":
    main()
else:
    app = create_app()
    server = app.server
