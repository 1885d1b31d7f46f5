"""Training, storing and judging models."""
