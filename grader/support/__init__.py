"""Plumbing that knows nothing about grading: the cache, errors, files and text."""
