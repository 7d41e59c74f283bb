"""Defines the encoder of `.csv` files, which hold a run's populations and no picture."""

from collections.abc import Iterable, Iterator, Sequence

from lifegen.encode.encoder import Encoder


class CsvEncoder(Encoder):
    """Writes the table, one row at a time."""

    def finish(self) -> None:
        with self.encoding.path.open("w", encoding="ascii", newline="") as file:
            file.writelines(format_rows(self.encoding.population_rows))


def format_rows(rows: Iterable[Sequence[int | str]]) -> Iterator[str]:
    """Yield each row as a line. Fields are numbers or fixed words, so none needs quotes."""
    return (",".join(map(str, row)) + "\n" for row in rows)
