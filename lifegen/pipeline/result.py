"""Defines `Result`, which `lifegen.render` returns and a notebook shows as a picture or a video."""

import base64
import html
from dataclasses import dataclass, field
from pathlib import Path

from lifegen.base.formats import FORMATS

# The formats that a notebook can show, in the order that it prefers them.
_SHOWN_FORMATS = sorted(
    (format for format in FORMATS.values() if format.is_for_browsers),
    key=lambda format: format.medium.value,
)
VIDEO_ATTRIBUTES = "autoplay controls loop muted playsinline"  # of an HTML <video>
_LARGEST_INLINE = 50_000_000  # bytes; a larger file is named, not shown


@dataclass(frozen=True)
class Result:
    """Reports what a render wrote, and what the user should know about it."""

    paths: list[Path]  # the files that were written
    notes: list[str] = field(default_factory=list)  # what lifegen chose, or gave up to save space
    warnings: list[str] = field(default_factory=list)  # anything that looks wrong
    _name: str = field(default="", repr=False)  # the config's name, for screen readers
    _gif: bytes | None = field(default=None, repr=False)  # a render that was given no path

    def _repr_html_(self) -> str:
        """Return the HTML that a notebook shows: the best file to look at, and any warnings."""
        warnings = "".join(f"<p>Warning: {html.escape(warning)}</p>" for warning in self.warnings)
        if self._gif:
            return self._embed_media("image/gif", self._gif) + warnings
        for format in _SHOWN_FORMATS:
            for path in self.paths:
                has_format = path.suffix.lower() == f".{format.suffix}" and path.is_file()
                if has_format and path.stat().st_size <= _LARGEST_INLINE:
                    return self._embed_media(format.media_type, path.read_bytes()) + warnings
        return f"<p>Wrote {html.escape(', '.join(map(str, self.paths[:10])))}</p>{warnings}"

    def _embed_media(self, media_type: str, data: bytes) -> str:
        """Return an <img> or <video> element that has the file's data inside it."""
        source = f'src="data:{media_type};base64,{base64.b64encode(data).decode()}"'
        attributes = f'{source} style="max-width:100%"'
        name = html.escape(self._name)
        if media_type.startswith("image"):
            return f'<img {attributes} alt="{name}">'
        return f'<video {attributes} aria-label="{name}" {VIDEO_ATTRIBUTES}></video>'
