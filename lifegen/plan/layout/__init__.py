"""Decides where plots and text go in the picture, in whole pixels from its lower left."""
