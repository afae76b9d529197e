"""Listing and reading what lies in folders and in zip, tar and 7z archives."""
