"""Builds a gallery, which is a static site with an item for each source.

`build.py` keeps the items' files up to date, and `summary.py` works out their facts. `cards.py` and
`pages.py` make the pages that show them. `site.py` reads what the last build left, and
`migration.py` what an earlier release did.
"""
