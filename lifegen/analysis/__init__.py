"""Finds out about a colony by running it: what kind of pattern it is, and what it is made of.

`identity.py` names the kind of a whole colony. `census.py` splits one into its objects, and
`survey.py` finds what an automatic camera should look at.
"""
