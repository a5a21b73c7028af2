"""A scene and its file: previewing it, reading it anew, and saving both."""
