"""Finds out about a colony by running it: what kind of pattern it is, and where its action is.

`identity.py` names the kind, with help from `periods.py`, `ships.py` and `puffers.py`. `survey.py`
finds what an automatic camera should look at.
"""
