"""Defines where a panel's cells come from, and what the planner may ask about them."""
