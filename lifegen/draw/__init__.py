"""Drawing rasters with matplotlib. Everything here is measured in pixels, y up."""
