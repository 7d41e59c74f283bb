"""What a render gives back."""

import base64
import html
from dataclasses import dataclass, field
from pathlib import Path

from lifegen.base.formats import FORMATS

# Those that a notebook can show, in the order that it prefers them.
_SHOWN_FORMATS = sorted(
    (format for format in FORMATS.values() if format.media_type.startswith(("image", "video"))),
    key=lambda format: format.medium.value,
)
PLAYBACK = "autoplay controls loop muted playsinline"
_LARGEST_INLINE = 50_000_000


@dataclass(frozen=True)
class Result:
    """The files written, what was chosen or traded on the way, and anything that looks wrong."""

    paths: list[Path]
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    _name: str = field(default="", repr=False)
    _gif: bytes | None = field(default=None, repr=False)  # a render that was given no path

    def _repr_html_(self) -> str:
        """How a notebook shows a result."""
        remarks = "".join(f"<p>Warning: {html.escape(warning)}</p>" for warning in self.warnings)
        if self._gif:
            return self._player("image/gif", self._gif) + remarks
        for format in _SHOWN_FORMATS:
            for path in self.paths:
                is_fit = path.suffix.lower() == f".{format.suffix}" and path.is_file()
                if is_fit and path.stat().st_size <= _LARGEST_INLINE:
                    return self._player(format.media_type, path.read_bytes()) + remarks
        return f"<p>Wrote {html.escape(', '.join(map(str, self.paths[:10])))}</p>{remarks}"

    def _player(self, media_type: str, data: bytes) -> str:
        source = f'src="data:{media_type};base64,{base64.b64encode(data).decode()}"'
        common = f'{source} style="max-width:100%"'
        name = html.escape(self._name)
        if media_type.startswith("image"):
            return f'<img {common} alt="{name}">'
        return f'<video {common} aria-label="{name}" {PLAYBACK}></video>'
