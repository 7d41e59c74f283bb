"""Directing: settling every `auto` in a config, and saying what each frame shows."""
