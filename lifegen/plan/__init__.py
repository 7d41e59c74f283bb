"""Config → Plan: settling every `auto`, and saying when and where each frame looks."""
