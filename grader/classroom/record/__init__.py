"""What a results folder remembers in `record/`: its students, their versions and sources, and its lab."""
