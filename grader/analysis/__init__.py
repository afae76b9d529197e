"""Facts about the source, taken from the text that the compiler saw."""
