import pytest

import lifegen
from lifegen import Colony, LifegenError

SPELLINGS = {
    "B3/S23": ["b3/s23", "B3S23", "S23/B3", "23/3", "Life", "Conway", " B3 / S32 ", "LifeHistory"],
    "B2/S": ["Seeds", "/2", "B2", "B2-/S"],
    "B23/S": ["B2-3/S", "b23-"],
    "B/S23": ["S23", "s2-3"],
    "B/S23H": ["S23H"],
    "B/S2-i": ["S2-i"],
    "B2-c3/S": ["B2-c3-/S"],
    "B36/S23": ["HighLife", "23/36"],
    "B3678/S34678": ["Day & Night", "DayAndNight"],
    "B3/S012345678": ["Life without death"],
    "B3/S23:T35,52": ["life:t35,52"],
    "B3/S23:P100,100": ["B3/S23:P100"],
    "B3/S2-i34q": ["tlife", "B3_S2acekn34q", "b3s2-i34q", "2-i34q/3"],
    "B2cek3i/S12cei": ["B2-ain3i/S12iec"],
    "345/2/4": ["Star Wars", "B2/S345/4", "B2/S345/C4", "B2/S345/G4", "g4b2s345"],
    "/2/3": ["Brian's Brain", "briansbrain", "B2/S/C3"],
    "12/2-a/3": ["B2-a/S12/3"],
    "B2/S34H": ["b2s34h", "34/2H"],
    "B3/S23:K30*+1,20": ["Life:k30*+1,20"],
    "B3/S23:T30,20-2": [],
    "B3/S23:S30": ["B3/S23:s30,30"],
    "R5,C0,M1,S34..58,B34..45,NM": ["Bugs", "5,34,45,34,58", "r5,c2,m1,s34..58,b34..45"],
    "R5,C0,M1,S34..58,B34..45,NM:T10,40": ["Bugs:T3,40"],
    "R2,C2,S2,6-9,B7-8,NM": ["R2,C0,S6-8,9,2,B7,8"],
    "WireWorld": ["wireworld", "Wire World"],
}


@pytest.mark.parametrize("standard", SPELLINGS)
def test_spellings(standard):
    assert {Colony(rule=spelling).rule for spelling in [standard, *SPELLINGS[standard]]} == {
        standard
    }


@pytest.mark.parametrize(
    ("rule", "family"),
    [
        ("B39/S23", "eight neighbours"),
        ("B5/S2V", "four neighbours"),
        ("B2z/S", "no letter 'z'"),
        ("B2a/S34H", "only for the square"),
        ("23/03/4", "cannot have B0"),
        ("/2/300", "2 to 256 states"),
        ("R501,C0,M1,S1..2,B1..2,NM", "1 to 500"),
        ("R2,C0,M1,S1..99,B1..2,NM", "only 25 cells"),
        ("R2,C0,M1,S1..2,B0..2,NM", "bounded grid"),
        ("R2,C0,S1..2", "is written as"),
        ("Bugs:K40*,40", "unshifted torus"),
        ("B3/S23:T30+1,20+1", "only one pair"),
        ("B3/S23:C0,20", "side of 0"),
        ("B3/S23:X3", "a grid is written"),
        ("Foo", "no Foo.rule in '.'"),
        ("JvN29", "constructor"),
        ("W23", "must be even; an odd one gives birth under three dead cells"),
        ("W256", "from 0 to 254"),
        ("B4/S345L", "triangular"),
        ("B4X/S3YZLV", "triangular"),
        ("B2/S/C3LE", "triangular"),
        ("345/4/3L:T20,20", "triangular"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus"),
        ("MS,D0;8;4;3;2;5;9;7;1;6;10;11;12;13;14;15", "Margolus"),
        ("B2o/S2m34H", "isotropic non-totalistic hexagonal"),
        ("B2-p3o/S2/C4H", "isotropic non-totalistic hexagonal"),
        ("B2--3/S", "not written like"),
        ("B2-3/S2H", "not written like"),
        ("Super", "not written like"),
    ],
)
def test_a_rule_that_cannot_be_run_says_why(rule, family):
    with pytest.raises(LifegenError, match=family) as refusal:
        lifegen.load_config("block", rule=rule)
    assert rule in str(refusal.value)


def test_with_s0_a_lone_cell_lives_on():
    assert list(lifegen.evolve(Colony([(7, 7)], "B3/S0"), 5)) == [(7, 7)]


@pytest.mark.parametrize(
    ("rule", "family"),
    [("B4/S345L", "triangular"), ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", "Margolus")],
)
def test_a_pattern_of_another_family_is_refused_by_its_name(rule, family):
    with pytest.raises(LifegenError, match=family):
        lifegen.parse_pattern(f"x = 1, y = 1, rule = {rule}\no!")
