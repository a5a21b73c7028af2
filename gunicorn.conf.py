"""gunicorn reads this by itself when started in this folder."""

import os

bind = f"{os.environ.get('LSQ_HOST', '127.0.0.1')}:{os.environ.get('PORT', '8050')}"
workers = int(os.environ.get("WEB_CONCURRENCY", "2"))
worker_class = "lsq_ui.server.worker.Worker"  # a slow client holds none of its threads
threads = 8
preload_app = True  # workers share the imports, and a replacement starts at once
keepalive = 30
control_socket_disable = True
