"""Recognises families of rules that Golly or LifeViewer run but lifegen does not.

`rule.py` asks here after all else has failed, so that the error can say more than "not found".
"""

import re

from lifegen.base.errors import InputError

_COUNTS = r"[bs]?[\dxyz]*+[/_]?[bs]?[\dxyz]*+"  # `b4/s45x`; x, y and z are 10, 11 and 12 neighbours
_STATES = r"(?:[/_][cg]?\d+)?"  # `/4`, `/c4` or nothing
_HEXAGONAL_COUNTS = r"(?=.*\d-?[omp])[bs\d/_omp-]+"  # `b2o/s2m34`, with at least one letter

# For each regular expression, the reason to refuse a rule that it matches in lower case.
_REASONS = {
    # `b4/s456l`, `b1/s12le`
    rf"(?=.*\d){_COUNTS}{_STATES}l[evio]?{_STATES}": "lifegen does not run triangular rules",
    # `m0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15`, or the same after `ms,d` with semicolons
    r"m(?:s,d)?\d+(?:[,;]\d+)+[,;]?": "lifegen does not run Margolus rules",
    # `b2o/s2m34h`
    rf"{_HEXAGONAL_COUNTS}{_STATES}h{_STATES}": (
        "lifegen does not run isotropic non-totalistic hexagonal rules, "
        "only hexagonal rules without letters, such as B2/S34H"
    ),
    r"jvn29|nobili32|hutton32": "lifegen does not run von Neumann's constructor rules",
}


def refuse_known_families(name: str) -> None:
    """Raise an InputError that names the family, if a rule belongs to one of these."""
    text = "".join(name.lower().split())
    for form, reason in _REASONS.items():
        if re.fullmatch(form, text):
            raise InputError(reason)
