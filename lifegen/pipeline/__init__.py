"""The one way from a config to its files. `steps.py` shows all of it."""
