"""Puts finished drafts in their places, under the one rule for which files may be replaced.

- A path that the user typed in this very command or call is theirs to overwrite.
- Any other file is replaced only if lifegen can show that it wrote it, or with `--force`.
  A picture or a video shows that by its mark, and any other file by its digest in a `Ledger`.
- A file that is empty, or already holds what would be written, is no obstacle.
- A read-only file is never replaced or deleted.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from lifegen.base.errors import InputError
from lifegen.base.formats import FORMATS
from lifegen.base.ledger import Ledger, digest_of_file
from lifegen.base.writing import is_read_only, publish_draft, refuse_unwritable, remove_file
from lifegen.config.model import Config
from lifegen.config.schema.output import Target, format_of
from lifegen.pipeline.fingerprint import has_current_text, read_mark


@dataclass(frozen=True)
class Guard:
    """Refuses to replace files that are not lifegen's, and records those that it writes."""

    force: bool = False
    # A gallery has a ledger of its own, which lists all of its files and moves with them.
    # Without one, each folder's ledger in the user's cache lists the files that have no mark.
    ledger: Ledger | None = None

    def check_targets(self, config: Config, targets: Sequence[Target]) -> None:
        """Raise an error, before anything is drawn, if a file is in the way of these targets."""
        for target in targets:
            if target.is_sequence:
                self.check(self._list_frames_at_risk(config, target))
                continue
            is_harmless = target.is_typed or (
                target.format.is_text
                and not self._may_replace(target.path)
                and has_current_text(config, target)
            )
            refuse_unwritable(target.path)
            if not is_harmless:
                self.check([target.path])

    def check(self, paths: Iterable[Path]) -> None:
        """Raise an error that names the first of these files which may not be replaced."""
        for path in paths:
            refuse_unwritable(path)
            if not self._may_replace(path):
                raise InputError(self._explain_refusal(path))

    def record(self, path: Path, digest: str | None) -> None:
        """Note that lifegen wrote, or is about to write, contents with this digest to a path."""
        ledger = self._ledger_of(path)
        ledger.add(path, digest)
        ledger.save()

    def admit(self, draft: Path, path: Path, is_typed: bool) -> None:
        """Check again that a draft may replace a file, as a render takes time, and record it."""
        digest = digest_of_file(draft) if self.ledger or not _can_have_mark(path) else None
        if not (is_typed or (digest and digest == digest_of_file(path))):
            self.check([path])
        if digest:
            self.record(path, digest)

    def _ledger_of(self, path: Path) -> Ledger:
        return self.ledger or Ledger.in_cache(path.parent)

    def _may_replace(self, path: Path) -> bool:
        with suppress(OSError):
            if self.force or not (path.is_file() and path.stat().st_size):
                return True
        if _can_have_mark(path):
            return bool(read_mark(path))
        return self._ledger_of(path).vouches_for(path)

    def _list_frames_at_risk(self, config: Config, target: Target) -> list[Path]:
        """Return a sequence's files, if any file that is numbered like them is not lifegen's."""
        existing = target.find_existing_files()
        if all(self._may_replace(path) and not is_read_only(path) for path in existing):
            return []
        from lifegen.pipeline.planning import plan_config  # Only a plan knows how many there are.

        frames = plan_config(config, config.spec_for(target)).frames
        return [target.path_of_frame(number) for number in range(frames)]

    def _explain_refusal(self, path: Path) -> str:
        if self._ledger_of(path).lists(path):
            cause = f"{path} has been changed since lifegen wrote it"
        else:
            cause = f"{path} is in the way, and lifegen cannot show that it wrote it"
        message = f"{cause}; move it, or use --force (force=True in Python) to replace it"
        if (format := FORMATS.get(format_of(path))) and format.is_subtitles:
            message += (
                ". To keep your corrections, rename the file, "
                "and give it as `output.subtitles` in place of `says`"
            )
        return message


def _can_have_mark(path: Path) -> bool:
    format = FORMATS.get(format_of(path))
    return format is not None and not format.is_text


def install_drafts(drafts: Mapping[Target, Path], guard: Guard | None) -> list[Path]:
    """Move each target's draft into place, and return the files that they became.

    The draft of a numbered sequence is a folder of files named 0, 1, 2, … If the guard refuses any
    file, none is moved. A folder that is lifegen's alone, such as a cache, needs no guard.
    """
    moves: list[tuple[Path, Path, bool]] = []
    leftovers = []
    for target, draft in drafts.items():
        files = [draft]
        if target.is_sequence:
            files = [draft / str(number) for number, _ in enumerate(draft.iterdir())]
            leftovers += _find_leftover_frames(target, len(files))
        for number, file in enumerate(files):
            moves.append((file, target.path_of_frame(number), target.is_typed))
    if guard:
        for move in moves:
            guard.admit(*move)
    for path in leftovers:
        remove_file(path)
    for file, path, _ in moves:
        publish_draft(file, path)
    return [path for _, path, _ in moves]


def _find_leftover_frames(target: Target, frames: int) -> list[Path]:
    """Return the end of a longer sequence that is being replaced, which would pass for this one's.

    Its files have one fingerprint, and the last says that it ends a sequence, as no still does.
    """
    paths = []
    first = read_mark(target.path_of_frame(0)) or read_mark(target.path_of_frame(frames))
    for path in map(target.path_of_frame, count(frames)):
        mark = read_mark(path)
        if not (first and mark and mark.fingerprint == first.fingerprint):
            break
        paths.append(path)
        if mark.ends_sequence:
            return paths
    return []
