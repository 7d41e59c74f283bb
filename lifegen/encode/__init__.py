"""Streaming encoders: pixels in, a file out, in memory that does not grow with the frames."""
