"""The ways in which work stops. Each message is written for the person who has to act on it."""


class InputError(Exception):
    """A file or an argument from the user cannot be used."""


class GraderError(Exception):
    """The compiler, the sandbox or a checker cannot do its job. The message gives cause and cure."""


class UnreadableError(Exception):
    """An upload holds no program that can be graded."""
