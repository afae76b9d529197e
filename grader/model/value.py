"""What makes a value frozen, hashable, and quick to write as JSON."""

import msgspec


class Value(msgspec.Struct, frozen=True):
    """The base of every value that passes between stages."""
