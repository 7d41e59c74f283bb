"""Declares the keys of a config as pydantic models, and the types of their values."""
