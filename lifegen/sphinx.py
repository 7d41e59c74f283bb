"""The Sphinx extension, under its public name."""

from lifegen.plugins.sphinx import setup as setup
