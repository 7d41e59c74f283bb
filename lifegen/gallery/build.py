"""Defines `Gallery`, which keeps a gallery's folder in step with its sources.

`lifegen gallery` calls it. Each source has an item in `media/`: a poster, a GIF, a video, a pattern
file, a config and a JSON record (`records.py`), all with one stem. A gallery replaces or removes a
file only if it can show that it wrote it, and never if it is a source.
"""

import json
import re
import struct
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from lifegen.base.errors import RenderError
from lifegen.base.formats import FORMATS
from lifegen.base.writing import reporting_write_errors, write_atomically
from lifegen.batch import runs
from lifegen.batch.jobs import Job, Outcome
from lifegen.batch.pool import Pool
from lifegen.batch.runs import BatchOptions, Report, Reports
from lifegen.batch.sources import Source, inputs_of, path_key_of
from lifegen.batch.stems import make_url_safe
from lifegen.config.export import make_standalone_config
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.gallery import pages, records
from lifegen.gallery.records import Record
from lifegen.gallery.rule_files import RuleFiles
from lifegen.pipeline.fingerprint import make_fingerprint, make_output_fingerprint, strip_version

MEDIA_FOLDER = "media"
DEFAULT_SIZE = (480, 360)  # pixels, in the shape of a card in the page
_LONGEST_INLINE_PATTERN = 20_000  # characters that a page or a config may hold
_PNG_SIZE = struct.Struct(">16x2I")  # the width and height in a PNG's header
# Windows takes these for devices, whatever suffixes follow. Python 3.13 has `ntpath.isreserved`.
_DEVICE_NAME = re.compile(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|$)")


def is_gallery_output(folder: Path, path: Path) -> bool:
    """Return whether a path is the gallery's folder or one of its files, and so not a source."""
    if path.is_dir():
        return path.resolve() == folder.resolve()
    if path.name in pages.FILE_NAMES:
        return path.resolve().parent == folder.resolve()
    if path.resolve().parent != (folder / MEDIA_FOLDER).resolve():
        return False
    # A file that is damaged or edited is no longer the gallery's own, but nor is it a new source.
    record = records.read(path.with_suffix(".json"))
    return records.is_written_by_gallery(path) or path.suffix in record.get("digests", ())


class Gallery:
    """Carries out one build of a gallery. Run `render` to its end, and then call `publish`."""

    def __init__(
        self,
        folder: Path,
        sources: Sequence[Source],
        options: BatchOptions,
        earlier_stems: Mapping[str, str],
    ) -> None:
        """`earlier_stems` is what `index.read_item_stems` found in this folder."""
        self._folder = folder
        self._sources = sources
        self._options = options
        self._earlier_stems = earlier_stems
        self._inputs = inputs_of(sources)
        # `render` fills these in for `publish`, by `Source.stem`.
        self._reports: dict[str, Report] = {}
        self._records: dict[str, Record] = {}
        pages.check_ownership(folder, self._inputs)
        self._rule_files = RuleFiles(folder / MEDIA_FOLDER, sources, self._inputs)

    def _stem_of(self, source: Source) -> str:
        """Return the stem of an item's files. A device's name gets a `_`, as in `con_`."""
        stem = make_url_safe(source.stem)
        if self._options.check and self._earlier_stems.get(path_key_of(source.label)) == stem:
            return stem  # Release 1.1.0 added no `_`, and an upgrade must not fail a check.
        return _DEVICE_NAME.sub(r"\1_", stem)

    def _path_of(self, source: Source, suffix: str) -> Path:
        return self._folder / MEDIA_FOLDER / f"{self._stem_of(source)}.{suffix}"

    def _choose_config(self, source: Source) -> Config:
        """Return the config at a card's size, and held at one generation if it is a still."""
        assert source.config
        config = source.still or source.config
        if source.still and self._options.check:
            record = records.read(self._path_of(source, "json"))
            if records.is_outdated(record):  # Release 1.1.0 animated it, which must pass a check.
                config = source.config
        return config.with_default_size(DEFAULT_SIZE)

    def render(self, pool: Pool) -> Reports:
        """Bring every item's files up to date, and yield a report on each."""
        jobs = []
        for source in self._sources:
            if not source.config:
                yield self._keep_report(runs.report_failure(source, source.error))
                continue
            config = self._choose_config(source)
            if job := self._plan_job(source, config):
                jobs.append((source, job))
            else:
                targets = self._list_targets(source, config)
                report = runs.report_unchanged(source, config, targets, self._options)
                yield self._keep_report(report)
        with closing(runs.run_jobs(jobs, self._options, pool, self._install_item)) as reports:
            yield from map(self._keep_report, reports)

    def _keep_report(self, report: Report) -> Report:
        self._reports[report.source.stem] = report
        return report

    def _list_targets(self, source: Source, config: Config) -> list[Target]:
        """Return an item's poster, GIF and video. The video is WebM if it needs transparency."""
        suffixes = ["png", "gif", "mp4" if config.spec.is_opaque else "webm"]
        return [
            Target(self._path_of(source, suffix), FORMATS[suffix], is_poster=suffix == "png")
            for suffix in suffixes
        ]

    def _plan_job(self, source: Source, config: Config) -> Job | None:
        """Return an item's job. If it is up to date, keep its record and return None."""
        targets = self._list_targets(source, config)
        stale = runs.find_stale_targets(config, targets, self._options)
        record = records.read(self._path_of(source, "json"))
        is_described = self._is_record_current(record, config) and self._has_texts(source, record)
        if not stale and is_described and self._rule_files.are_current(config):
            self._records[source.stem] = record
            return None
        video = targets[-1]
        if video not in stale and not self._options.check:
            stale.append(video)  # The new record will describe the video's frames.
        return Job(config, stale, wants_summary=True)

    def _is_record_current(self, record: Record, config: Config) -> bool:
        """Return whether a record was made from this config. A check ignores lifegen's version."""
        found = record.get("stamp", "")
        wanted = _fingerprint_of_item(config)
        if self._options.check:
            return strip_version(found) == strip_version(wanted)
        return found == wanted and not records.is_outdated(record)

    def _has_texts(self, source: Source, record: Record) -> bool:
        """Return whether an item's pattern file and config are as the gallery wrote them."""
        suffixes = filter(None, [record["suffix"], "yaml"])
        return all(records.is_unchanged(self._path_of(source, each), record) for each in suffixes)

    def _install_item(
        self, source: Source, scratch_targets: dict[Target, Target], outcome: Outcome
    ) -> list[Path]:
        """Write a finished item's files, and return those that changed.

        None is written until it is known that nothing is in their way. The record is written last.
        """
        config = self._choose_config(source)
        record_path = self._path_of(source, "json")
        files = {}
        for target in self._list_targets(source, config):
            newest = scratch_targets.get(target, target)  # One that was up to date is in place.
            files[target.path] = newest.path.read_bytes()
        record = self._add_texts_and_describe(source, config, outcome.summary, files)
        record["rules"] = self._rule_files.digests_of(config)
        files[record_path] = records.serialise(record)
        changed = [path for path, data in files.items() if self._must_write(path, data)]
        obsolete = self._find_own_files(record_path, excluding=files)
        self._rule_files.copy_for(config)
        for path in changed:
            write_atomically(path, files[path])
        _remove_files(obsolete)
        self._records[source.stem] = record
        return changed

    def _add_texts_and_describe(
        self, source: Source, config: Config, summary: Record, files: dict[Path, bytes]
    ) -> Record:
        """Add an item's pattern file and config to `files`, and return the record of them all."""
        fingerprint = _fingerprint_of_item(config)
        inline_pattern = colony = None
        if pattern := summary["pattern"]:  # An item with boards has none.
            pattern_path = self._path_of(source, summary["suffix"])
            first_line, _, rest = pattern.partition("\n")
            files[pattern_path] = f"{first_line}\n#C {fingerprint}\n{rest}".encode()
            inline_pattern = pattern if len(pattern) <= _LONGEST_INLINE_PATTERN else None
            colony = inline_pattern or pattern_path.name
        config_text = make_standalone_config(config, colony)
        files[self._path_of(source, "yaml")] = f"{config_text}# {fingerprint}\n".encode()
        width, height = _PNG_SIZE.unpack_from(files[self._path_of(source, "png")])
        return {
            "stamp": fingerprint,  # It must come first, for `records.is_written_by_gallery`.
            "format": records.FORMAT,
            "is_still": bool(source.still),
            "tags": list(config.tags),
            **summary,
            "pattern": inline_pattern,
            "config": config_text,
            "width": width,
            "height": height,
            "digests": {path.suffix: records.digest_of(files[path], path.suffix) for path in files},
        }

    def _must_write(self, path: Path, data: bytes) -> bool:
        """Return whether a file needs writing. Raise an error if that would lose anything."""
        with reporting_write_errors(path):
            old = path.read_bytes() if path.is_file() else None
        if old == data:
            return self._options.force and path not in self._inputs
        if path in self._inputs:
            raise RenderError(f"{path} is a source; move it, or choose another folder")
        is_missing_or_cut_short = data.startswith(old or b"")
        if not (is_missing_or_cut_short or records.is_written_by_gallery(path)):
            raise RenderError(
                f"{path} was not written by this gallery, or has been changed since; "
                "move it, or choose another folder"
            )
        return True

    def publish(self, title: str) -> list[Path]:
        """Write the pages, remove the files that no source needs, and return the pages' paths.

        With `--check`, change nothing, and return the files that would have changed.
        """
        entries = [self._make_entry(source) for source in self._sources]
        if self._options.check:
            return pages.find_stale(self._folder, entries, title) + self._find_orphans(entries)
        texts = pages.render_pages(self._folder, entries, title)
        for path, text in texts.items():
            pages.write_if_changed(path, text)
        _remove_files(self._find_orphans(entries))
        return list(texts)

    def _make_entry(self, source: Source) -> pages.Entry:
        report = self._reports[source.stem]
        if report.status == "failed":
            stem = self._find_earlier_stem(source)
            record = records.read(self._folder / MEDIA_FOLDER / f"{stem}.json")
        else:
            stem = self._stem_of(source)
            record = self._records.get(source.stem, {})
        files = _list_files(stem, record) if record else {}
        return pages.Entry(source, report.status, report.outcome.error, record or None, files)

    def _find_earlier_stem(self, source: Source) -> str:
        """Return the stem that a failed item had when it was last rendered."""
        stem = self._stem_of(source)
        earlier = self._earlier_stems.get(path_key_of(source.label), stem)
        # An item's stem changes when another source with the same stem comes or goes.
        if earlier != stem and earlier.casefold() not in self._list_current_stems():
            return earlier
        return stem

    def _list_current_stems(self) -> set[str]:
        """Return every item's stem, case-folded because a file system may ignore case."""
        return {self._stem_of(source).casefold() for source in self._sources}

    def _find_orphans(self, entries: Sequence[pages.Entry]) -> list[Path]:
        """Return the files of items that have no source any more. A failed item keeps its files."""
        failed = [entry.source for entry in entries if entry.has_failed]
        stems_in_use = self._list_current_stems()
        stems_in_use |= {self._find_earlier_stem(source).casefold() for source in failed}
        orphans = [] if failed else self._rule_files.find_orphans()  # A failed item may need any.
        for record_path in sorted((self._folder / MEDIA_FOLDER).glob("*.json")):
            if record_path.stem.casefold() not in stems_in_use:
                orphans += self._find_own_files(record_path)
        return orphans

    def _find_own_files(self, record_path: Path, excluding: Collection[Path] = ()) -> list[Path]:
        """Return those of an item's files that the gallery wrote, and so may remove."""
        paths = (record_path.with_suffix(f".{suffix}") for suffix in (*records.SUFFIXES, "json"))
        candidates = (path for path in paths if path not in excluding and path not in self._inputs)
        return [path for path in candidates if records.is_written_by_gallery(path)]


def _list_files(stem: str, record: Record) -> dict[str, str]:
    """Return an item's files by suffix, as paths relative to the gallery."""
    files = {suffix[1:]: f"{MEDIA_FOLDER}/{stem}{suffix}" for suffix in record["digests"]}
    if rule_file := next(iter(record.get("rules", ())), None):
        files["rule"] = f"{MEDIA_FOLDER}/{rule_file}"
    return files


def _remove_files(paths: Sequence[Path]) -> None:
    for path in paths:
        with reporting_write_errors(path):
            path.unlink()


def _fingerprint_of_item(config: Config) -> str:
    """Return the fingerprint of all that decides an item's record, pattern file and config."""
    origin = config.origin
    keys_as_typed = origin.tree.without("colony")
    video_fingerprint = strip_version(
        make_output_fingerprint(config, Target(Path(), FORMATS["mp4"]))
    )
    descriptions = config.name, config.description, config.spec.builder.metadata
    return make_fingerprint(video_fingerprint, descriptions, json.dumps(keys_as_typed, default=str))
