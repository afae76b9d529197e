"""Scripts that remake files kept in the repository."""
