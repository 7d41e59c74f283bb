"""Turns a `FilmSpec` into a `Plan`, which says when and where every frame looks.

Start with `planner.py`, which goes through the scenes, and `scene.py`, which plans one of them.
"""
