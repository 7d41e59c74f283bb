"""Holds lifegen's version, which is part of every output's fingerprint."""

__version__ = "2.0.0"
