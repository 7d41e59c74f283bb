"""Text files read as the right words, in whatever encoding they were saved."""

import os
import sys
from pathlib import Path

import pytest

import lifegen
from lifegen.base.files import decode_text, make_name_readable
from tests.helpers import write

TIMES = "1\r\n00:00:00,000 --> 00:00:01,000\r\n"
RUSSIAN = "Планер летит по диагонали."


def cues_written_for(config):
    lifegen.render(config, "out.srt")
    return Path("out.srt").read_text(encoding="utf-8")


@pytest.mark.lowest
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp1250", "Szybowiec porusza się wzdłuż przekątnej."),
        ("cp1251", RUSSIAN),
        ("cp1252", "Le planeur se déplace à côté du bloc."),
        ("cp1253", "Το ανεμόπτερο κινείται διαγώνια."),
        ("cp1254", "Planör her dört kuşakta bir aynı şekline geri döner."),
        ("cp1255", "הדאון נע באלכסון על הלוח."),
        ("cp1256", "تتحرك الطائرة الشراعية قطريا."),
        ("gbk", "滑翔机沿着对角线移动。"),
        ("big5", "滑翔機沿著對角線移動。"),
        ("shift_jis", "グライダーは斜めに進みます。"),
        ("euc_kr", "글라이더는 대각선으로 움직입니다."),
        *((name, RUSSIAN) for name in ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-32"]),
    ],
)
def test_subtitles_keep_their_words(encoding, words):
    write("in.srt", f"{TIMES}{words}\r\n".encode(encoding))
    assert words in cues_written_for(
        {"colony": "block", "duration": 1, "output": {"subtitles": "in.srt"}}
    )


@pytest.mark.parametrize("encoding", ["latin-1", "utf-8"])
@pytest.mark.parametrize("comments", [0, 30_000])
def test_an_accent_is_read_with_any_line_ends_and_however_late(encoding, comments):
    text = "#C padding\r" * comments + "#O José Müller\rx = 3, y = 1\r3o!\r\x1a"
    colony = lifegen.parse_pattern(text.encode(encoding))
    assert (colony.author, colony.population) == ("José Müller", 3)


@pytest.mark.parametrize(
    "words", ["\u200b".join(4 * ["เครื่องร่อน", "เคลื่อนที่", "แนวทแยง"]), "It is 10\xa0km away."]
)
def test_special_spaces_in_a_config_give_the_same_cues_as_from_python(words):
    pasted = f"scenes:\n\xa0\xa0-\xa0colony:\xa0block\n\xa0 \xa0 duration: 4\n    says: {words}\n"
    from_file = cues_written_for(write("film.yaml", pasted.encode()))
    scene = {"colony": "block", "duration": 4, "says": words}
    assert from_file == cues_written_for({"scenes": [scene]})


def test_a_pattern_may_have_special_spaces_anywhere():
    assert lifegen.parse_pattern("x =\xa03, y = 1\n2o\u200bo\ufeff!").population == 3


@pytest.mark.skipif(sys.platform == "win32", reason="names are always Unicode there")
def test_a_files_name_in_another_encoding_is_readable():
    assert make_name_readable(os.fsdecode(b"caf\xe9\x01")) == "café"


def test_a_sample_of_a_file_may_end_within_a_character():
    assert decode_text(RUSSIAN.encode()[:-2], limit=100) == RUSSIAN[:-2]
