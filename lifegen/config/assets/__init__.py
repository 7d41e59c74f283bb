"""Reads what a config names: patterns, boards, series, rules, fonts, formulas and sound."""
