"""Starting untrusted programs, the compiler among them. docs/sandbox.md states the guarantees."""
