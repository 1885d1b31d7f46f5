"""The HTTP server: the same host, behind routes."""
