"""Gives the Sphinx extension its public name, `lifegen.sphinx`. It is in `plugins/sphinx.py`."""

from lifegen.plugins.sphinx import setup as setup
