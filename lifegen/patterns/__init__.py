"""Pattern files: one module for each format, and the catalogue."""
