"""Finds the lines that are likely to hold a program's mistakes. Nothing here changes a score."""
