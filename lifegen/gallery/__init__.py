"""Builds the static site that `lifegen gallery` writes.

Each source becomes an item: a poster, a GIF, a video, a pattern file, a config and a JSON record,
all in `media/`. `build.py` keeps those up to date, and `pages.py` makes the pages that show them.
`site.py` reads what the last build left, and `migration.py` what an earlier release did.
"""
