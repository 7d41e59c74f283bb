"""Reading and writing SRT and WebVTT."""

import random
from fractions import Fraction

import pytest

from lifegen.base.errors import InputError
from lifegen.base.subtitles import (
    WORD_JOINER,
    Cue,
    format_cues,
    merge_overlapping_cues,
    parse_cues,
)

SRT = """\
1
00:00:01,000 --> 00:00:02,500
Two bees
and 4

2
00:01:02,500 --> 01:00:00,000
a < b & c
"""
VTT = """\
WEBVTT - a title
Kind: captions

NOTE made for a test
on two lines

STYLE
::cue { color: red }

intro
00:01.000 --> 00:02.500 align:start line:10%
<v Ann>Two <c.loud>bees</c>
and <00:02.000>4

00:01:02.500 --> 01:00:00.000
a &lt; b &amp; c
"""
CUES = [Cue(1, Fraction(5, 2), "Two bees\nand 4"), Cue(Fraction(125, 2), 3600, "a < b & c")]


@pytest.mark.lowest
@pytest.mark.parametrize(
    "text",
    [
        SRT,
        VTT,
        SRT.replace(",", "."),
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n\n", "\n \n\n\n"),
        SRT.replace("1\n00", "00").replace("2\n00", "00"),
        SRT.replace(" --> ", "-->").replace("00:00:0", "0:00:0"),
        SRT.replace("2,500\nTwo", "2,5 X1:10 X2:20\nTwo"),
        SRT.replace("Two bees", '{\\an8}<font color="red"><i>Two</i> <B>bees</B></font>'),
        SRT.replace("bees\n", "bees  \n\n"),
        SRT + "\n3\n01:00:01,000 --> 01:00:02,000\n\n",
        "\n\n" + SRT.rstrip(),
        VTT.replace("Kind: captions\n\nNOTE", "\nNOTE"),
        "WEBVTT\n" + VTT.partition("intro\n")[2],
        SRT.replace("00:00:01,000", "00:00:1,000").replace("00:01:02", "0:1:2"),
        SRT.replace("bees\n", "bees<br>"),
        SRT.replace("bees\n", "bees <BR />\n"),
        SRT.replace("a < b & c", "&#97; &lt; b &amp; c"),
        SRT.replace(" --> ", "\xa0-->\xa0"),
        VTT.replace("</c>\n", "</c><br>"),
        VTT.replace("\n\n", "\n \n"),
        VTT.replace("10%\n", "10%\n \n").replace("</c>\n", "</c>\n \n"),
        VTT.replace("Two <c", "<00:00:01.300>Two <00:00:01.700><c"),
    ],
    ids=range(23),
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(text):
    assert parse_cues(text) == CUES


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("Hello\n", 1, "expected a cue's times"),
        (SRT.replace("00:01:02,500 -->", "00:01:02,500 ->"), 7, "expected a cue's times"),
        (SRT.replace("00:01:02,500", "00:01:72,500"), 7, "expected a cue's times"),
        (SRT.replace("00:01:02,500", "00:01:xx,500"), 7, "expected a cue's times"),
        (SRT.replace("00:01:02,500", "soon"), 7, "expected a cue's times"),
        (SRT.replace(" --> 01:00:00,000", ""), 7, "expected a cue's times"),
        (SRT.replace("00:01:02,500 --> 01:00:00,000\n", ""), 7, "expected a cue's times"),
        (SRT + "\n3\n", 10, "expected a cue's times"),
        (SRT.replace("01:00:00", "00:00:09"), 7, "this cue ends before it begins"),
        (SRT.replace("Two", 200 * "Two"), 2, "a cue is limited to 500 characters"),
        (VTT + "\nstray words\n", 18, "expected a cue's times"),
        (VTT.replace("00:01.000 -->", "1 -->"), 10, "expected a cue's times"),
        (SRT.replace("2\n00:01:02,500 -->", "00:01:02,500 →"), 6, "expected a cue's times"),
        (VTT.replace("intro\n", "stray words\nintro\n"), 10, "expected a cue's times"),
    ],
    ids=range(14),
)
def test_a_broken_file_is_refused_at_its_line(text, line, cause):
    with pytest.raises(InputError, match=f"^line {line}: {cause}"):
        parse_cues(text)


@pytest.mark.lowest
def test_the_files_written_are_plain_srt_and_webvtt():
    assert format_cues(CUES, "srt") == SRT + "\n"
    assert format_cues(CUES[1:], "vtt") == (
        "WEBVTT\n\n1\n00:01:02.500 --> 01:00:00.000\na &lt; b &amp; c\n\n"
    )


@pytest.mark.parametrize("suffix", ["srt", "vtt"])
@pytest.mark.parametrize("seed", range(20))
def test_any_words_come_back_as_they_were(suffix, seed):
    choose = random.Random(seed).choices
    pieces = [r"C:\New\h", "{x}", "7", "a --> b", "&amp;", "<3", "<p>", "Жизнь", "NOTE", "12:30"]
    pieces += ["3:1 > 2:1", "<br>", "<i>", r"{\an8}", "cut&copy"]
    pieces += ["00:00:01,000 --> 00:00:02,000", "00:01.000 --> 00:02.000", "0:00:01.5"]
    cues = [
        Cue(n, n + 1, "\n".join(" ".join(choose(pieces, k=1 + n % 2)) for _ in range(2)))
        for n in range(8)
    ]
    read = parse_cues(format_cues(cues, suffix))
    assert [cue._replace(text=cue.text.replace(WORD_JOINER, "")) for cue in read] == cues


@pytest.mark.parametrize("seed", range(10))
def test_merged_cues_show_the_latest_three_at_each_moment(seed):
    generator = random.Random(seed)
    starts = sorted(generator.randrange(30) for _ in range(12))
    cues = [
        Cue(start, start + generator.randint(1, 12), f"cue {n}") for n, start in enumerate(starts)
    ]
    merged = merge_overlapping_cues(cues)
    for time in range(45):
        due = [cue.text for cue in cues if cue.start <= time < cue.end]
        shown = [cue.text for cue in merged if cue.start <= time < cue.end]
        assert shown == (["\n".join(due[-3:])] if due else [])


def test_words_that_compare_ratios_are_not_taken_for_times():
    assert parse_cues(SRT.replace("a < b & c", "3:1 > 2:1"))[1].text == "3:1 > 2:1"


def test_captions_laid_out_as_youtubes_are():
    text = (
        "WEBVTT\nKind: captions\nLanguage: en\n\n"
        "00:00:01.000 --> 00:00:02.500 align:start position:0%\n"
        " \nthe<00:00:01.300><c> glider</c><00:00:01.700><c> moves</c>\n\n"
        "00:00:02.500 --> 00:00:04.000 align:start position:0%\n"
        "down<00:00:03.000><c> again</c>\n \n\n"
    )
    assert parse_cues(text) == [Cue(1, 2.5, "the glider moves"), Cue(2.5, 4, "down again")]
