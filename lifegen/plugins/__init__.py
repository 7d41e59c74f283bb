"""Holds the Sphinx and MkDocs plug-ins, which turn YAML in a page into its animation."""
