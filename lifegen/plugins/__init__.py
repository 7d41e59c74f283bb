"""Renders inside Sphinx and MkDocs."""
