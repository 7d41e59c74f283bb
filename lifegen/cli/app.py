"""Declares the commands and their options, as a Typer app.

Each command's docstring is its `--help` text, and a parameter's name is its flag unless the
`Option` gives one. The modules that do the work are reached as attributes of `cli`, which imports
each on first use.
"""

import glob
import os
import sys
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from lifegen import cli
from lifegen.base.errors import InputError
from lifegen.base.version import __version__
from lifegen.cli.console import escape_controls, print_result


class _CommandGroup(TyperGroup):
    """Escapes control codes in Typer's usage errors, which quote what was typed."""

    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if hasattr(error, "message"):
                error.message = escape_controls(error.message)
            raise


app = typer.Typer(
    cls=_CommandGroup,
    help="Render Conway's Game of Life to GIF and MP4.",
    epilog="A SOURCE is a YAML config, a pattern file, a picture, a name from `lifegen patterns` "
    "or - for standard input. "
    "Add --debug to any command to see a traceback.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(is_asked: bool) -> None:
    if is_asked:
        print_result(f"lifegen {__version__}")
        raise typer.Exit


def _expand_sources(sources: list[str] | None) -> list[str]:
    """Replace each source that has wildcards by the paths that it matches."""
    return [match for source in sources or [] for match in _find_matches(source)]


def _expand_source(source: str) -> str:
    """Expand the wildcards in the source of a command that takes only one."""
    matches = _find_matches(source)
    if len(matches) > 1:
        raise InputError(f"{source} matches {len(matches)} files, but this command takes only one")
    return matches[0]


def _find_matches(source: str) -> list[str]:
    """Return the paths that a source matches, or the source itself if there are none.

    Only on Windows does the shell leave `*.rle` and `~` to the program. Typer's own expansion also
    replaces variables, in every argument, and would turn the RLE `3o$$3o!` into `3o$3o!`.
    """
    if sys.platform != "win32":
        return [source]
    path = os.path.expanduser(source)  # noqa: PTH111 (a source may be RLE, which Path would alter)
    if os.path.lexists(path):  # The brackets in a name such as `gun[1].rle` are not wildcards.
        return [path]
    return sorted(glob.glob(path, recursive=True)) or [path]  # noqa: PTH207


# Arguments and options that several commands share, or that are too long for a signature:
_SOURCE_HELP = "A config, a pattern file, a file of boards, a catalogue name or -."
_SOURCES_HELP = "Configs, pattern files, files of boards, catalogue names or folders."
Source = Annotated[str, Argument(metavar="SOURCE", help=_SOURCE_HELP, callback=_expand_source)]
Sources = Annotated[
    list[str], Argument(metavar="SOURCE...", help=_SOURCES_HELP, callback=_expand_sources)
]
_GALLERY_SOURCES = Argument(
    metavar="[SOURCE...]",
    help=f"{_SOURCES_HELP} [default: the catalogue]",
    callback=_expand_sources,
)
_OUTPUT_FLAGS = ("-o", "--output")
_OUTPUT_PATHS = Option(
    *_OUTPUT_FLAGS, metavar="PATH", help="Replace the config's outputs. Repeatable."
)
_PATTERN_FILE_HELP = "A .rle, .cells, .lif or .mc file. [default: RLE on standard output]"
_FILM_HELP = "A .yaml for its config, or a video to render. [default: YAML on standard output]"
_SCENE_TO_RENDER = Option(
    metavar="N|NAME", help="Render only this scene of a film, counting from 1."
)
_SCENE_TO_READ = Option(metavar="N|NAME", help="Use the colony of this scene of a film.")
_WATCH = Option(
    "--watch", help="Render again whenever the source or a file that it names is saved."
)
_PORT_HELP = "The port to listen on. [default: any free one]"
_PORT = Option(min=0, max=65535, metavar="N", show_default=False, help=_PORT_HELP)
_SCHEDULER = Option(metavar="ADDRESS", help="Render on this Dask scheduler's workers.")

_SET_HELP = "Override a key, as in theme=dark. Repeatable."
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help=_SET_HELP)]
_JOBS_HELP = "Sources, or segments of a video, to render at once. [default: all cores]"
Jobs = Annotated[int | None, Option("-j", "--jobs", min=1, help=_JOBS_HELP)]
_FORCE_HELP = "Render everything anew, and replace files that lifegen did not write."
Force = Annotated[bool, Option("--force", help=_FORCE_HELP)]
_CHECK_HELP = "Write nothing; fail if anything is missing or stale."
Check = Annotated[bool, Option("--check", help=_CHECK_HELP)]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only warnings and errors.")]
_TIMEOUT_HELP = "In a batch, the time allowed for each source."
Timeout = Annotated[float, Option(min=0.001, metavar="SECONDS", help=_TIMEOUT_HELP)]
_MEMORY_HELP = "In a batch, the memory allowed for each source."
Memory = Annotated[str, Option(metavar="SIZE", help=_MEMORY_HELP)]
_VERSION = Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
Version = Annotated[bool, _VERSION]
_DEFAULT_TIMEOUT = 600.0  # seconds
_DEFAULT_MEMORY = "4GB"


def _collect_assignments(sets: list[str] | None, scene: str | None) -> list[str]:
    """Return the values of `--set`, with `--scene N` added as `scene=N`, which it is short for."""
    assignments = list(sets or [])
    if scene is not None:
        assignments.append(f"scene={scene}")
    return assignments


@app.callback()
def _accept_global_options(version: Version = False) -> None:
    pass  # It is here so that `lifegen --version` works without a command.


@app.command()
def render(
    sources: Sources,
    output: Annotated[list[str] | None, _OUTPUT_PATHS] = None,
    sets: Sets = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, _SCHEDULER] = None,
    force: Force = False,
    check: Check = False,
    quiet: Quiet = False,
    timeout: Timeout = _DEFAULT_TIMEOUT,
    memory: Memory = _DEFAULT_MEMORY,
    scene: Annotated[str | None, _SCENE_TO_RENDER] = None,
    watch: Annotated[bool, _WATCH] = False,
    version: Version = False,
) -> None:
    """Render sources, and print each path written."""
    options = cli.render_commands.build_options(
        jobs=jobs, timeout=timeout, memory=memory, force=force, check=check, scheduler=scheduler
    )
    assignments = _collect_assignments(sets, scene)
    command = cli.render_commands.render_and_watch if watch else cli.render_commands.render
    status = command(sources, output or [], assignments, options, quiet)
    raise typer.Exit(status)


@app.command()
def preview(
    source: Source,
    port: Annotated[int, _PORT] = 0,
    no_browser: Annotated[bool, Option("--no-browser", help="Only print the address.")] = False,
    sets: Sets = None,
) -> None:
    """Show a source in the browser, and follow every change that is saved."""
    cli.preview_command.preview(source, sets or [], port, opens_browser=not no_browser)


@app.command()
def gallery(
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The site's folder.")],
    sources: Annotated[list[str] | None, _GALLERY_SOURCES] = None,
    title: Annotated[str, Option(metavar="TEXT", help="The site's heading.")] = "Life gallery",
    sets: Sets = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, _SCHEDULER] = None,
    force: Force = False,
    check: Check = False,
    quiet: Quiet = False,
    timeout: Timeout = _DEFAULT_TIMEOUT,
    memory: Memory = _DEFAULT_MEMORY,
) -> None:
    """Build a static site from many sources."""
    options = cli.render_commands.build_options(
        jobs=jobs, timeout=timeout, memory=memory, force=force, check=check, scheduler=scheduler
    )
    status = cli.render_commands.gallery(
        sources or [],
        folder=output,
        title=title,
        assignments=sets or [],
        options=options,
        quiet=quiet,
    )
    raise typer.Exit(status)


@app.command()
def info(
    source: Source,
    at: Annotated[str | None, Option(metavar="N", help="Describe generation N.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    sets: Sets = None,
    scene: Annotated[str | None, _SCENE_TO_READ] = None,
    objects: Annotated[bool, Option("--objects", help="Count its separate objects.")] = False,
) -> None:
    """Say what a pattern is: its size, kind, period and speed."""
    assignments = _collect_assignments(sets, scene)
    cli.inspect_commands.info(source, assignments, at, as_json=as_json, lists_objects=objects)


@app.command()
def explain(
    source: Source,
    output: Annotated[str | None, Option(*_OUTPUT_FLAGS, metavar="FILE", help=_FILM_HELP)] = None,
    sets: Sets = None,
    force: Force = False,
    quiet: Quiet = False,
) -> None:
    """Write a short film that explains a pattern."""
    options = cli.render_commands.build_options(
        jobs=None, timeout=_DEFAULT_TIMEOUT, memory=_DEFAULT_MEMORY, force=force, check=False
    )
    raise typer.Exit(cli.render_commands.explain(source, output, sets or [], options, quiet))


@app.command()
def evolve(
    source: Source,
    n: Annotated[str, Option("-n", "--generations", metavar="N", help="Such as 600, 1e9 or 2^30.")],
    output: Annotated[
        Path | None, Option(*_OUTPUT_FLAGS, metavar="FILE", help=_PATTERN_FILE_HELP)
    ] = None,
    sets: Sets = None,
    scene: Annotated[str | None, _SCENE_TO_READ] = None,
) -> None:
    """Write generation N as a pattern file."""
    cli.inspect_commands.evolve(source, _collect_assignments(sets, scene), n, output)


@app.command()
def validate(sources: Sources, sets: Sets = None) -> None:
    """Report every problem, without rendering."""
    cli.inspect_commands.validate(sources, sets or [])


@app.command()
def new(
    file: Annotated[Path, Argument(metavar="FILE", help="The config to create.")],
    colony: Annotated[str, Option(help="A name, a pattern file, RLE or cells.")] = "gosper-gun",
    film: Annotated[bool, Option("--film", help="Start a film of several scenes.")] = False,
) -> None:
    """Write a commented starter config."""
    cli.reference.new(file, colony, film)


@app.command()
def patterns() -> None:
    """List the catalogue."""
    cli.reference.patterns()


@app.command()
def rules() -> None:
    """List the rules that have names."""
    cli.reference.rules()


@app.command()
def themes() -> None:
    """List the themes."""
    cli.reference.themes()


@app.command()
def schema() -> None:
    """Print the config's JSON Schema, for editors."""
    cli.reference.schema()
