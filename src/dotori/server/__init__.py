"""The HTTP server: one process that writes, and workers that read and answer."""
