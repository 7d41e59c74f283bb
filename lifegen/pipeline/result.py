"""Defines `Result`, which reports a render, and says how a notebook or a page shows its video."""

import base64
import html
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lifegen.base.formats import FORMATS, OutputFormat
from lifegen.base.subtitles import format_plays
from lifegen.config.model import Config
from lifegen.config.schema.output import Target

if TYPE_CHECKING:
    from lifegen.plan.model import Plan

# The formats that a notebook can show, in the order that it prefers them.
_SHOWN_FORMATS = sorted(
    (format for format in FORMATS.values() if format.is_for_browsers),
    key=lambda format: format.medium.value,
)
_LARGEST_INLINE = 50_000_000  # bytes; a larger file is named, not shown


class Playback(NamedTuple):
    """Holds what a web page must know about a video, and cannot learn from the file."""

    has_sound: bool = False
    webvtt: str = ""  # its subtitles, as most browsers ignore those inside the file

    @staticmethod
    def of(plans: "dict[Target, Plan]", plays: int) -> "Playback":
        """Return the playback of the videos among a render's targets."""
        plan = next((plan for target, plan in plans.items() if target.format.is_video), None)
        if not plan:
            return Playback()
        has_track = plan.cues and not plan.burns_subtitles
        webvtt = format_plays(plan.cues, plays, plan.duration, "vtt") if has_track else ""
        return Playback(plan.soundtrack is not None, webvtt)

    def format_video(self, attributes: str) -> str:
        """Return a <video> element. One with sound waits to be played, and a silent one loops."""
        behaviour = "controls" if self.has_sound else "controls autoplay loop muted"
        track = ""
        if self.webvtt:  # A page that is opened from the disk may not fetch a file of subtitles.
            address = _make_data_url("text/vtt", self.webvtt.encode())
            track = f'<track label="Subtitles" src="{address}" default>'
        return f"<video {attributes} {behaviour} playsinline>{track}</video>"


def choose_page_format(config: Config) -> OutputFormat:
    """Return the format in which a page shows a config that names none: a GIF, if it is silent."""
    if not config.spec.has_sound:
        return FORMATS["gif"]
    return FORMATS["mp4" if config.spec.is_opaque else "webm"]


def _make_data_url(media_type: str, data: bytes) -> str:
    return f"data:{media_type};base64,{base64.b64encode(data).decode()}"


@dataclass(frozen=True)
class Result:
    """Reports what a render wrote, and what the user should know about it."""

    paths: list[Path]  # the files that were written
    notes: list[str] = field(default_factory=list)  # what lifegen chose, or gave up to save space
    warnings: list[str] = field(default_factory=list)  # anything that looks wrong
    _name: str = field(default="", repr=False)  # the config's name, for screen readers
    _playback: Playback = field(default=Playback(), repr=False)
    # The media type and the contents of a render that was given no path:
    _unsaved: tuple[str, bytes] | None = field(default=None, repr=False)

    def _repr_html_(self) -> str:
        """Return the HTML that a notebook shows: the best file to look at, and any warnings."""
        warnings = "".join(f"<p>Warning: {html.escape(warning)}</p>" for warning in self.warnings)
        if self._unsaved:
            return self._embed_media(*self._unsaved) + warnings
        heard = [each for each in _SHOWN_FORMATS if each.is_video and self._playback.has_sound]
        for format in [*heard, *_SHOWN_FORMATS]:
            for path in self.paths:
                has_format = path.suffix.lower() == f".{format.suffix}" and path.is_file()
                if has_format and path.stat().st_size <= _LARGEST_INLINE:
                    return self._embed_media(format.media_type, path.read_bytes()) + warnings
        return f"<p>Wrote {html.escape(', '.join(map(str, self.paths[:10])))}</p>{warnings}"

    def _embed_media(self, media_type: str, data: bytes) -> str:
        """Return an <img> or <video> element that has the file's data inside it."""
        attributes = f'src="{_make_data_url(media_type, data)}" style="max-width:100%"'
        name = html.escape(self._name)
        if media_type.startswith("image"):
            return f'<img {attributes} alt="{name}">'
        return self._playback.format_video(f'{attributes} aria-label="{name}"')
