"""Drawing scenes with matplotlib. Everything here is measured in pixels, y up."""
