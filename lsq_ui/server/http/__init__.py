"""Serves the app so that a slow client holds no thread: uvicorn does the waiting, and threads do the work."""
