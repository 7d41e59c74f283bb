"""Connects painters to matplotlib, and redraws only the parts of a picture that change."""
