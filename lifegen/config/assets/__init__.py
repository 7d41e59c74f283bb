"""Reads what a config names: patterns, boards, rules, fonts, formulas, sound and subtitles."""
