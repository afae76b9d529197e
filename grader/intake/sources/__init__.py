"""Finding the one program among an upload's files."""
