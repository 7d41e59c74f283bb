"""Holds boards: the 2-D arrays that another program's simulation makes, one a generation."""
