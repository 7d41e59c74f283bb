"""Places a film's recordings and subtitles in time, once its scenes have their lengths."""
