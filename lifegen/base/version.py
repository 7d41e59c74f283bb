"""Holds lifegen's version, which is part of every output's fingerprint."""

__version__ = "1.2.0"
