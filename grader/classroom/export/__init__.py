"""From results to files that a learning platform imports."""
