site_name: lifegen
site_description: Render Conway's Game of Life to GIF and MP4 from a YAML config
use_directory_urls: false  # so that the paths in the pages' <img> tags are the same as on GitHub

theme:
  name: material
  font: false  # Nothing is fetched from other sites.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: Switch to dark}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: Switch to light}

plugins: [search, lifegen]
hooks: [docs/site/hooks.py]
extra_css: [site/style.css]
exclude_docs: |
  site/hooks.py
  __pycache__/
not_in_nav: files/
validation: {anchors: warn, omitted_files: warn, unrecognized_links: warn}
markdown_extensions:
  - md_in_html
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true}

nav:
  - Home: index.md
  - Learn:
      - tutorial.md
      - cookbook.md
      - article.md
  - Make:
      - patterns.md
      - rules.md
      - styling.md
      - films.md
      - narration.md
      - long-videos.md
      - preview.md
      - figures.md
      - boards.md
      - sweeps.md
      - explain.md
      - gallery.md
      - docs-tools.md
  - Look up:
      - config.md
      - commands.md
      - api.md
      - limits.md
      - performance.md
      - CHANGELOG.md
  - Contribute:
      - CONTRIBUTING.md
      - architecture.md
