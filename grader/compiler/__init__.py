"""From sources to something that runs, and to the text that the compiler saw."""
