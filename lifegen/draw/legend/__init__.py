"""Draws `style.legend`, the key to a panel's colours."""
