"""Draws `style.labels`: text, arrows, boxes and highlights at places in the universe."""
