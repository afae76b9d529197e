"""All that knows what a maze is. The stages reach it through `MazeKind`."""
