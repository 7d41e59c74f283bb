"""Defines `Gallery`, which keeps a gallery's folder in step with its sources.

Each source has an item in `media/`: a poster, a GIF, a video, a pattern file, a config and a JSON
record, all with one stem. Items share the Golly rule files that they need. Files are replaced under
the same rule as any output, and removed only if the gallery's ledger vouches for them.
"""

import json
import struct
from collections.abc import Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lifegen.base.errors import RenderError
from lifegen.base.formats import FORMATS
from lifegen.base.ledger import digest_of, digest_of_file
from lifegen.base.writing import is_read_only, normalise_case, remove_file, write_atomically
from lifegen.batch import runs
from lifegen.batch.jobs import Job, Outcome
from lifegen.batch.runs import BatchOptions, Report, Reports
from lifegen.batch.sources import Source, inputs_of
from lifegen.config.export import make_standalone_config
from lifegen.config.model import Config
from lifegen.config.schema.output import Target
from lifegen.config.targets import describe_variant
from lifegen.gallery import pages
from lifegen.gallery.site import PERIOD_MAP_ENDING, RECORD_FORMAT, Record, Site, stem_of_item
from lifegen.pipeline.fingerprint import (
    is_same_fingerprint,
    make_fingerprint,
    make_output_fingerprint,
    read_mark,
    strip_version,
)
from lifegen.pipeline.outputs import Guard
from lifegen.workers.pool import Pool

if TYPE_CHECKING:
    from lifegen.plan.model import Plan

DEFAULT_SIZE = (480, 360)  # pixels, in the shape of a card in the page
_LONGEST_INLINE_PATTERN = 20_000  # characters that a page or a config may hold
_PNG_SIZE = struct.Struct(">16x2I")  # the width and height in a PNG's header
_RULE_SUFFIX = ".rule"


class Gallery:
    """Carries out one build. Run `render` to its end, then `write_pages` and `remove_orphans`."""

    def __init__(
        self, site: Site, sources: Sequence[Source], options: BatchOptions, title: str
    ) -> None:
        self._site = site
        self._sources = site.name_items(site.with_failed_variants(sources))
        self._options = options
        self._title = title
        self._inputs = inputs_of(sources)
        self._guard = Guard(options.force, site.ledger)
        self._rule_files: dict[str, bytes] = {}  # If two sources use one name, the first has it.
        for source in reversed(sources):
            self._rule_files |= _list_rule_files(config) if (config := source.config) else {}
        self._entries: list[pages.Entry] = []  # `render` fills this in.
        if not options.check:
            self._check_texts_early(site.pages, witness=site.folder / "index.html")

    def render(self, pool: Pool) -> Reports:
        """Bring every item's files up to date, and yield a report on each."""
        reports = {}
        batch = runs.run_batch(self._sources, self._review, self._install, self._options, pool)
        with closing(batch):
            for source, report in batch:
                reports[source.stem] = report
                yield source, report
        files_by_stem: dict[str, list[str]] = {}
        for path in self._site.list_media():
            if path.suffix not in (".json", _RULE_SUFFIX):
                files_by_stem.setdefault(stem_of_item(path), []).append(path.name)
        for source in self._sources:
            record = self._site.read_record(source.stem)
            # An item that fails keeps its files, even if it has no record to make a card from.
            files = record["files"] if record else files_by_stem.get(source.stem, [])
            self._entries.append(pages.Entry(source, reports[source.stem], record, files))

    def _path_of(self, source: Source, suffix: str) -> Path:
        return self._site.media / f"{source.stem}.{suffix}"

    def _list_targets(self, source: Source, config: Config) -> list[Target]:
        """Return an item's poster, GIF and video. The video is WebM if it needs transparency."""
        return [
            Target(
                self._path_of(source, suffix),
                FORMATS[suffix],
                is_poster=suffix == "png",
                ignores_budget=not config.output.has_budget_for(suffix),
            )
            for suffix in ["png", "gif", "mp4" if config.spec.is_opaque else "webm"]
        ]

    def _review(self, source: Source, _: Config) -> Report | Job:
        """Return the job that an item needs, or else a report on it."""
        config = _choose_config(source)
        targets = self._list_targets(source, config)
        for name, data in _list_rule_files(config).items():
            if digest_of(data) != digest_of(self._rule_files[name]):
                raise RenderError(f"another source has a different {name}; rename one of them")
        verdict = runs.review_targets(config, targets, self._options, self._guard)
        is_current = isinstance(verdict, Report) and verdict.status == "unchanged"
        if is_current and self._has_current_texts(source, config):
            return verdict
        record_path = self._path_of(source, "json")
        if self._options.check:
            return Report("stale", [record_path]) if is_current else verdict
        pictures = [target.path for target in targets]
        self._inputs.refuse_to_overwrite(pictures)
        self._guard.check(pictures)
        suffixes = ["json"] if config.spec.boards else ["json", "yaml", "rle"]
        self._check_texts_early([self._path_of(source, each) for each in suffixes], record_path)
        self._check_texts(self._list_rules_to_copy(config))
        return Job(config, targets, _summarise)

    def _has_current_texts(self, source: Source, config: Config) -> bool:
        """Return whether an item's record is from this config, and its texts are as written."""
        record = self._site.read_record(source.stem)
        wanted = _fingerprint_of_item(config)
        if not is_same_fingerprint(record.get("stamp", ""), wanted, self._options.check):
            return False
        if self._list_rules_to_copy(config):
            return False
        return all(
            self._site.ledger.vouches_for(self._site.media / each) for each in record["texts"]
        )

    def _list_rules_to_copy(self, config: Config) -> dict[Path, bytes]:
        """Return those of a config's rule files of which the media folder has no exact copy."""
        wanted = {self._site.media / name: data for name, data in _list_rule_files(config).items()}
        return _keep_changed(wanted)

    def _check_texts_early(self, paths: Sequence[Path], witness: Path) -> None:
        """Refuse, before anything is drawn, files in the way of texts that are not yet known.

        If the `witness` has a mark, a file that the ledger has lost may be the gallery's own. It
        is judged later, since it is no obstacle if it holds what would be written.
        """
        self._inputs.refuse_to_overwrite(paths)
        self._guard.check(filter(self._site.ledger.lists, paths) if read_mark(witness) else paths)

    def _check_texts(self, texts: Mapping[Path, bytes]) -> list[Path]:
        """Return those of these files that need writing, if all of them may be written."""
        changed = list(_keep_changed(texts))
        self._inputs.refuse_to_overwrite(changed)
        self._guard.check(changed)
        return changed

    def _write_texts(self, texts: Mapping[Path, bytes]) -> None:
        """Write the files that have changed, in order. The others keep their modification times."""
        changed = self._check_texts(texts)
        for path, data in texts.items():
            self._guard.record(path, digest_of(data))
            if path in changed:
                write_atomically(path, data)

    def _install(
        self, source: Source, scratch_targets: dict[Target, Target], outcome: Outcome
    ) -> list[Path]:
        """Write a finished item's files, if nothing is in the way of any. The record comes last."""
        config = _choose_config(source)
        summary = dict(outcome.summary)
        rule_files = list(_list_rule_files(config))
        texts = {}
        inline_pattern = config_text = None
        needs = []  # the other downloads that the config reads
        if pattern := summary["pattern"]:  # An item with boards has no pattern and no config.
            pattern_path = self._path_of(source, summary["suffix"])
            inline_pattern = pattern if len(pattern) <= _LONGEST_INLINE_PATTERN else None
            config_text = make_standalone_config(config, inline_pattern or pattern_path.name)
            is_named = not inline_pattern and pattern_path.name in config_text
            needs = [pattern_path.name, *rule_files] if is_named else rule_files
            if needs:
                config_text = f"# Keep {' and '.join(needs)} beside this file.\n{config_text}"
            texts[pattern_path] = pattern.encode()
            texts[self._path_of(source, "yaml")] = config_text.encode()
        if period_map := summary.pop("period_map", None):
            texts[self._site.media / (source.stem + PERIOD_MAP_ENDING)] = period_map
        poster, *_ = scratch_targets.values()
        width, height = _PNG_SIZE.unpack_from(poster.path.read_bytes())
        text_names = [path.name for path in texts]
        record: Record = {
            "stamp": _fingerprint_of_item(config),
            "format": RECORD_FORMAT,
            "is_still": source.is_still,
            "tags": list(config.tags),
            **summary,
            "facts": summary["facts"] | {"name": _name_card(config)},
            "pattern": inline_pattern,
            "config": config_text,
            "needs": needs,
            "width": width,
            "height": height,
            "texts": text_names,
            "files": [*(target.path.name for target in scratch_targets), *text_names, *rule_files],
        }
        texts |= self._list_rules_to_copy(config)
        texts[self._path_of(source, "json")] = json.dumps(record).encode()
        changed = self._check_texts(texts)
        pictures = runs.move_into_place(scratch_targets, self._guard)
        self._write_texts(texts)
        return pictures + changed

    def write_pages(self) -> list[Path]:
        """Write the pages, and return their paths."""
        texts = pages.render_pages(self._entries, self._title)
        index = self._site.folder / "gallery.json"
        if index.is_file() and pages.differs_only_in_status(index.read_bytes(), texts[index.name]):
            self._guard.record(index, digest_of_file(index))  # in case the ledger has lost it
        self._write_texts({path: texts[path.name] for path in self._site.pages})
        return self._site.pages

    def remove_orphans(self) -> list[str]:
        """Remove the files that no source needs, and return the names of the items that went."""
        orphans = self._find_orphans()
        for path in orphans:
            remove_file(path)
        self._site.ledger.keep_only([*self._site.pages, *self._site.list_media()])
        stems = {stem_of_item(path) for path in orphans if path.suffix != _RULE_SUFFIX}
        return sorted(stems - {source.stem for source in self._sources})

    def find_stale_files(self) -> list[Path]:
        """Return the pages that a build would change, and the files that it would remove.

        Another version of lifegen writes other pages from the same entries, which fails no check.
        """
        mark = read_mark(self._site.folder / "index.html")
        wanted = pages.make_stamp(self._entries, self._title)
        stale = self._site.pages
        if mark and is_same_fingerprint(mark.fingerprint, wanted, of_any_version=True):
            stale = [path for path in stale if not self._site.ledger.vouches_for(path)]
        return stale + self._find_orphans()

    def _find_orphans(self) -> list[Path]:
        """Return the gallery's own files that no item needs. An edited one is the user's."""
        needed = {
            normalise_case(name)
            for entry in self._entries
            for name in (*entry.files, f"{entry.source.stem}.json")
        }
        # What an item without a record needs is not known.
        keeps_rules = any(entry.files and not entry.record for entry in self._entries)
        return [
            path
            for path in self._site.list_media()
            if normalise_case(path.name) not in needed
            and not (keeps_rules and path.suffix == _RULE_SUFFIX)
            and not (path in self._inputs or is_read_only(path))
            and self._site.ledger.vouches_for(path)
        ]


def _keep_changed(texts: Mapping[Path, bytes]) -> dict[Path, bytes]:
    """Return those of these texts that their files do not hold already."""
    return {path: data for path, data in texts.items() if digest_of(data) != digest_of_file(path)}


def _summarise(config: Config, video: "Plan") -> dict[str, Any]:
    # Imported here, in the worker, so that the process that hands out jobs never loads matplotlib.
    from lifegen.gallery.summary import summarise

    return summarise(config, video)


def _choose_config(source: Source) -> Config:
    """Return a source's config at a card's size."""
    config = source.config
    assert config
    return config.with_default_size(DEFAULT_SIZE)


def _name_card(config: Config) -> str:
    """Return a card's heading. A variant's says which it is, unless its own `name` does."""
    is_told_apart = all(value in config.name for value in config.origin.fields.values())
    return config.name if is_told_apart else f"{config.name} ({describe_variant(config)})"


def _list_rule_files(config: Config) -> dict[str, bytes]:
    """Return the contents of a config's rule files, by file name. A built-in rule needs none."""
    panels = config.spec.panels
    rules = [panel.rule for panel in panels]
    rules += [panel.builder.rule for panel in panels if panel.builder]
    return {
        f"{rule.name}{_RULE_SUFFIX}": rule.file.data
        for rule in rules
        if rule and rule.file and rule.file.path
    }


def _fingerprint_of_item(config: Config) -> str:
    """Return the fingerprint of all that decides an item's record, pattern file and config."""
    keys_as_typed = config.origin.tree.without("colony")
    video = Target(Path(), FORMATS["mp4"])
    video_fingerprint = strip_version(make_output_fingerprint(config, video))
    descriptions = _name_card(config), config.description, config.spec.builder.metadata
    return make_fingerprint(video_fingerprint, descriptions, json.dumps(keys_as_typed, default=str))
