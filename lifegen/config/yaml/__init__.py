"""YAML as a tree of values that remember where they were typed."""
