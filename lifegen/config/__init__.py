"""From YAML, keywords and pattern names to a checked, frozen Config."""
