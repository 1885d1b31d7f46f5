"""The store inside other libraries."""
