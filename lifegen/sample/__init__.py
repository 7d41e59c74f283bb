"""Plan → Frames: running the colonies, and counting the cells that are in view."""
