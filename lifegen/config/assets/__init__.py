"""Reads what a config names outside itself: patterns, rule files, fonts and sound."""
