"""Defines `SoundMaker`, which mixes a version's sound into a temporary file, for the page."""

from pathlib import Path

from lifegen.encode.sound import Mixer
from lifegen.plan.model import Plan


class SoundMaker:
    """Keeps the latest mix in a folder. Only one thread may use it at a time."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._mixed: object = None  # all that decided the latest mix
        self._count = 0

    def mix(self, plan: Plan) -> Path:
        """Return a WAV file of a plan's sound. It is mixed again only if the sound has changed."""
        assert plan.soundtrack
        if (plan.soundtrack, plan.duration) != self._mixed:
            # The file before stays for now, as the page may be in the middle of reading it.
            self._mixed = None
            self._count += 1
            output = ["-c:a", "pcm_s16le", f"file:{self._path}"]
            Mixer(plan.soundtrack, plan.duration).encode(output)
            self._mixed = plan.soundtrack, plan.duration
        return self._path

    @property
    def _path(self) -> Path:
        return self._folder / f"mix-{self._count % 2}.wav"
