"""The static site that shows a batch."""
