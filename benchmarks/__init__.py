"""Holds the scripts that measure lifegen for `docs/performance.md`. Each says how to run it."""
