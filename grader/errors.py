"""The ways in which work stops. Each message is written for the person who has to act on it."""


class InputError(Exception):
    """A file or an argument from the user cannot be used."""


class GraderError(Exception):
    """A fault of the grader or the machine, not of the student. The message says what to do."""


class UnreadableError(Exception):
    """An upload holds no program that can be graded."""
