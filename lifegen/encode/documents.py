"""Defines the encoders of the files that hold no pixels: SVG and PDF, subtitles, and tables."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence

from lifegen.base.rendered import RenderedFrame
from lifegen.base.subtitles import format_plays
from lifegen.encode.encoder import Encoder

# Where a spreadsheet would see a formula start. In many countries it splits fields at semicolons.
_START_OF_FORMULA = re.compile(r"""(^|[;\t])(?=[\s"]*[-+=@])""")


class VectorEncoder(Encoder):
    """Has the frame's renderer write the file, since only it has the shapes behind the pixels."""

    def add(self, frame: RenderedFrame) -> None:
        encoding = self.encoding
        frame.write_vectors(encoding.path, encoding.format.suffix, encoding.fingerprint)


class SubtitleEncoder(Encoder):
    """Writes the cues of every play, so that they match a video of the same config."""

    def finish(self) -> None:
        encoding = self.encoding
        suffix = encoding.format.suffix
        text = format_plays(encoding.cues, encoding.plays, encoding.duration, suffix)
        encoding.path.write_bytes(text.encode())


class CsvEncoder(Encoder):
    """Writes a run's populations and series, one row at a time."""

    def finish(self) -> None:
        with self.encoding.path.open("w", encoding="utf-8", newline="") as file:
            file.writelines(format_rows(self.encoding.population_rows))


def format_rows(rows: Iterable[Sequence[float | str]]) -> Iterator[str]:
    """Yield each row as a line. Only the first, with the headings, may hold the user's text."""
    rows = iter(rows)
    headings = (_START_OF_FORMULA.sub(r"\1'", str(heading)) for heading in next(rows))
    header = io.StringIO()
    csv.writer(header, lineterminator="\n").writerow(headings)
    yield header.getvalue()
    yield from (",".join(map(str, row)) + "\n" for row in rows)
