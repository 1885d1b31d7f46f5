"""The routes that do work: on rows of targets, and on whole texts."""
