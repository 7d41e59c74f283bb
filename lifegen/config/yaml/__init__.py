"""Reads, merges and writes YAML, as trees of values that remember where they were typed."""
