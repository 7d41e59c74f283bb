"""Saves a figure as SVG or PDF, with the same bytes on every run.

It calls matplotlib's backends directly, because `savefig` would consult the user's rcParams.
"""

import base64
import re
import tempfile
from pathlib import Path

from matplotlib.figure import Figure

# An id that matplotlib made for a marker, a clipping path or an image, or a reference to one.
_GENERATED_ID = re.compile(r'(?:(?<=id=")|(?<=#))(?:m|p|image|Im_image)[0-9a-f]{10}(?=[")])')


def save_figure(
    figure: Figure, path: Path, suffix: str, fingerprint: str, has_print_size: bool
) -> None:
    """Write a figure as "svg" or "pdf", and leave it ready to draw with Agg again.

    The fingerprint goes in the metadata. With `has_print_size`, an SVG gives its size in points,
    and otherwise in pixels.
    """
    canvas = figure.canvas
    dpi = figure.dpi
    try:
        if suffix == "svg":
            _save_svg(figure, path, fingerprint, has_print_size)
        else:
            _save_pdf(figure, path, fingerprint)
    finally:
        figure.set_canvas(canvas)
        figure.set_dpi(dpi)


def _save_pdf(figure: Figure, path: Path, fingerprint: str) -> None:
    from matplotlib.backends.backend_pdf import FigureCanvasPdf

    metadata = {"Creator": fingerprint, "CreationDate": None}
    FigureCanvasPdf(figure).print_pdf(path, metadata=metadata)  # type: ignore[no-untyped-call]


def _save_svg(figure: Figure, path: Path, fingerprint: str, has_print_size: bool) -> None:
    from matplotlib.backends.backend_svg import FigureCanvasSVG

    with tempfile.TemporaryDirectory(prefix="lifegen-") as folder:
        raw = Path(folder, "figure.svg")
        metadata = {"Creator": fingerprint, "Date": None}
        FigureCanvasSVG(figure).print_svg(raw, metadata=metadata)  # type: ignore[no-untyped-call]
        svg = _embed_images(raw.read_text("utf-8"), raw.parent)
    if not has_print_size:
        # Drop "pt" from the width and the height. A browser would show a point as 4/3 of a pixel.
        svg = re.sub(r'(="[\d.]+)pt"', r'\1"', svg, count=2)
    path.write_bytes(_renumber_ids(svg, salt=fingerprint[-6:]).encode())


def _embed_images(svg: str, folder: Path) -> str:
    """Put into an SVG the images that matplotlib leaves beside it if `svg.image_inline` is off."""
    for image in folder.glob("*.png"):
        data = base64.b64encode(image.read_bytes()).decode()
        svg = re.sub(f'"[^"]*{re.escape(image.name)}"', f'"data:image/png;base64,\n{data}"', svg)
    return svg


def _renumber_ids(svg: str, salt: str) -> str:
    """Replace matplotlib's ids, which differ from run to run, with ones that count up.

    The salt keeps the ids of two SVGs apart when both are in one web page.
    """
    new_ids: dict[str, str] = {}

    def replace_id(match: re.Match[str]) -> str:
        return new_ids.setdefault(match[0], f"i{salt}-{len(new_ids)}")

    return _GENERATED_ID.sub(replace_id, svg)
