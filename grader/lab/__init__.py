"""A lab: its `lab.toml`, its folder, and the `Kind` that knows what it is about."""
