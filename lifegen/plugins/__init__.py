"""Holds the MkDocs plug-in, and the rendering of blocks that it shares with `lifegen.sphinx`."""
