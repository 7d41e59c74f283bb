"""Outputs whose names differ only in case, which macOS and Windows take for one file."""

import sys
from unittest.mock import patch

import pytest

from tests.gallery.helpers import SMALL, cli_here
from tests.helpers import files_under, write


def render_as_on_macos(*arguments, status):
    with patch("lifegen.base.writing._NAMES_IGNORE_CASE", True):
        return cli_here("render", *arguments, *SMALL, status=status)


@pytest.mark.parametrize(
    "output",
    [
        "{path: [a.gif, A.gif]}",
        "{path: [out/a.gif, OUT/a.gif]}",
        "{path: [caf\u00e9.gif, cafe\u0301.gif]}",
    ],
)
def test_one_config_cannot_name_a_file_twice(output):
    write("a.yaml", f"colony: block\noutput: {output}")
    assert "are one file on this system" in render_as_on_macos("a.yaml", status=2).stderr
    assert files_under() == ["a.yaml"]


def test_a_second_source_cannot_take_the_first_ones_output():
    write("a.yaml", "colony: block\noutput: {path: x.gif}")
    write("b.yaml", "colony: toad\noutput: {path: X.gif}")
    done = render_as_on_macos("a.yaml", "b.yaml", status=1)
    assert "b.yaml: X.gif is already the output of a.yaml" in done.stderr
    assert files_under() == ["a.yaml", "b.yaml", "x.gif"]


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that differ by case")
def test_linux_writes_both_files():
    cli_here("render", "block", "-o", "a.gif", "-o", "A.gif", *SMALL)
    assert files_under() == ["A.gif", "a.gif"]


def test_a_dark_twin_cannot_replace_another_output():
    write("a.yaml", "colony: block\noutput:\n  path: [a.gif, a-dark.gif]\n  dark: true")
    done = cli_here("render", "a.yaml", status=2)
    assert "a.yaml:4" in done.stderr
    assert "a-dark.gif is both an output and the dark twin of a.gif" in done.stderr
    assert files_under() == ["a.yaml"]
