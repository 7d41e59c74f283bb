"""SVG and PDF, written past `savefig`, which would consult the user's rcParams."""

import base64
import re
import tempfile
from pathlib import Path

from matplotlib.figure import Figure


def save(figure: Figure, path: Path, format: str, stamp: str, is_on_paper: bool) -> None:
    canvas = figure.canvas
    dpi = figure.dpi
    try:
        if format == "svg":
            _save_svg(figure, path, stamp, is_on_paper)
        else:
            _save_pdf(figure, path, stamp)
    finally:
        figure.set_canvas(canvas)
        figure.set_dpi(dpi)


def _save_pdf(figure: Figure, path: Path, stamp: str) -> None:
    from matplotlib.backends.backend_pdf import FigureCanvasPdf

    metadata = {"Creator": stamp, "CreationDate": None}
    FigureCanvasPdf(figure).print_pdf(path, metadata=metadata)  # type: ignore[no-untyped-call]


def _save_svg(figure: Figure, path: Path, stamp: str, is_on_paper: bool) -> None:
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    with tempfile.TemporaryDirectory(prefix="lifegen-") as folder:
        raw = Path(folder, "figure.svg")
        metadata = {"Creator": stamp, "Date": None}
        FigureCanvasSVG(figure).print_svg(raw, metadata=metadata)  # type: ignore[no-untyped-call]
        svg = _with_images(raw.read_text("utf-8"), raw.parent)
    if not is_on_paper:  # A browser would show a point as 4/3 of a pixel.
        svg = re.sub(r'(="[\d.]+)pt"', r'\1"', svg, count=2)
    path.write_bytes(_with_steady_ids(svg, stamp[-6:]).encode())


def _with_images(svg: str, folder: Path) -> str:
    """With `svg.image_inline` off, matplotlib leaves them in files of their own."""
    for image in folder.glob("*.png"):
        data = base64.b64encode(image.read_bytes()).decode()
        svg = re.sub(f'"[^"]*{re.escape(image.name)}"', f'"data:image/png;base64,\n{data}"', svg)
    return svg


def _with_steady_ids(svg: str, salt: str) -> str:
    """matplotlib's differ from run to run. The salt keeps two SVGs apart in one page."""
    ids: dict[str, str] = {}

    def steady(found: re.Match[str]) -> str:
        return ids.setdefault(found[0], f"i{salt}-{len(ids)}")

    return re.sub(r'(?:(?<=id=")|(?<=#))(?:m|p|image|Im_image)[0-9a-f]{10}(?=[")])', steady, svg)
