"""The HTTP server: the same store, behind routes."""
