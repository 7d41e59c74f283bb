import pytest

import lifegen
from lifegen import Colony, LifegenError

SPELLINGS = {
    "B3/S23": ["b3/s23", "B3S23", "S23/B3", "23/3", "Life", "Conway", " B3 / S32 ", "LifeHistory"],
    "B2/S": ["Seeds", "/2", "B2"],
    "B36/S23": ["HighLife", "23/36"],
    "B3678/S34678": ["Day & Night", "DayAndNight"],
    "B3/S012345678": ["Life without death"],
    "B3/S23:T35,52": ["life:t35,52"],
    "B3/S23:P100,100": ["B3/S23:P100"],
}


@pytest.mark.parametrize("standard", SPELLINGS)
def test_spellings(standard):
    assert {Colony(rule=spelling).rule for spelling in [standard, *SPELLINGS[standard]]} == {
        standard
    }


@pytest.mark.parametrize(
    ("rule", "family"),
    [
        ("B03/S23", "B0"),
        ("B2c3c/S", "Hensel"),
        ("B3/S2-i34q", "Hensel"),
        ("/2/3", "Generations"),
        ("B2/S/C3", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("WireWorld", "rule table"),
        ("B2/S34H", "hexagonal"),
        ("B39/S23", "eight"),
        ("B3/S23:K100,100*", "Klein"),
        ("B3/S23:C100,100", "cross-surface"),
        ("B3/S23:S100", "sphere"),
        ("B3/S23:T30+7,20", "shifted"),
    ],
)
def test_other_rules_are_refused_by_name(rule, family):
    with pytest.raises(LifegenError, match=family) as refusal:
        Colony(rule=rule)
    assert rule in str(refusal.value)


def test_with_s0_a_lone_cell_lives_on():
    assert list(lifegen.evolve(Colony([(7, 7)], "B3/S0"), 5)) == [(7, 7)]
