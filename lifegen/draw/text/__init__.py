"""Turns text into filled outlines: chooses its fonts, breaks it into lines and places them."""
