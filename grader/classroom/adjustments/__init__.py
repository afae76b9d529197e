"""The instructor's marks in `adjustments.csv`: the file, its lines, held marks, and backups."""

from grader.classroom.adjustments.file import digest_of_marks

__all__ = ["digest_of_marks"]
