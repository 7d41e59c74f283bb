"""Loads a config: reads its source, merges in what it inherits, and validates the result."""
