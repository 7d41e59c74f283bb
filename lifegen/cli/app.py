"""The commands and their options."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option
from typer.core import TyperGroup

from lifegen import cli
from lifegen.base.version import __version__
from lifegen.cli.console import escaped, show
from lifegen.cli.wildcards import expand_source, expand_sources


class _Commands(TyperGroup):
    def invoke(self, ctx: Any) -> Any:
        try:
            return super().invoke(ctx)
        except Exception as error:
            if hasattr(error, "message"):  # A usage error quotes what was typed.
                error.message = escaped(error.message)
            raise


app = typer.Typer(
    cls=_Commands,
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
        show(f"lifegen {__version__}")
        raise typer.Exit


_SOURCE = "A config, a pattern file, a catalogue name or -."
_SOURCES = "Configs, pattern files, catalogue names or folders."
Source = Annotated[str, Argument(metavar="SOURCE", help=_SOURCE, callback=expand_source)]
Sources = Annotated[
    list[str], Argument(metavar="SOURCE...", help=_SOURCES, callback=expand_sources)
]
_ITEMS = Argument(
    metavar="[SOURCE...]", help=f"{_SOURCES} [default: the catalogue]", callback=expand_sources
)
_OUTPUT = ("-o", "--output")
_PATHS = Option(*_OUTPUT, metavar="PATH", help="Replace the config's outputs. Repeatable.")
_PATTERN_FILE = "A .rle, .cells, .lif or .mc file. [default: RLE on standard output]"
_SCENE = Option(metavar="N|NAME", help="Render only this scene of a film, counting from 1.")
_OF_SCENE = Option(metavar="N|NAME", help="Use the colony of this scene of a film.")
_WATCH = Option(
    "--watch", help="Render again whenever the source or a file that it names is saved."
)
_SCHEDULER = Option(metavar="ADDRESS", help="Render on this Dask scheduler's workers.")

_SET = "Override a key, as in style.theme=dark. Repeatable."
Sets = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help=_SET)]
_JOBS = "Sources to render at once. [default: all cores]"
Jobs = Annotated[int | None, Option("-j", "--jobs", min=1, help=_JOBS)]
Force = Annotated[bool, Option("--force", help="Render even what is up to date.")]
_CHECK = "Write nothing; fail if anything is missing or stale."
Check = Annotated[bool, Option("--check", help=_CHECK)]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print only warnings and errors.")]
_ALLOWED = "In a batch, the {} allowed for each source."
Timeout = Annotated[float, Option(min=0.001, metavar="SECONDS", help=_ALLOWED.format("time"))]
Memory = Annotated[str, Option(metavar="SIZE", help=_ALLOWED.format("memory"))]
_VERSION = Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
Version = Annotated[bool, _VERSION]
_TIMEOUT = 600.0
_MEMORY = "4GB"


def _with_scene(sets: list[str] | None, scene: str | None) -> list[str]:
    """Add `--scene` to the `--set` options, as it is short for one of them."""
    return [*(sets or []), *([] if scene is None else [f"scene={scene}"])]


@app.callback()
def _options(version: Version = False) -> None:
    pass


@app.command()
def render(
    sources: Sources,
    output: Annotated[list[str] | None, _PATHS] = None,
    sets: Sets = None,
    jobs: Jobs = None,
    force: Force = False,
    check: Check = False,
    quiet: Quiet = False,
    timeout: Timeout = _TIMEOUT,
    memory: Memory = _MEMORY,
    scene: Annotated[str | None, _SCENE] = None,
    watch: Annotated[bool, _WATCH] = False,
    version: Version = False,
) -> None:
    """Render sources, and print each path written."""
    options = cli.rendering.options(jobs, timeout, memory, None, force, check)
    sets = _with_scene(sets, scene)
    command = cli.rendering.watch if watch else cli.rendering.render
    raise typer.Exit(command(sources, output or [], sets, options, quiet))


@app.command()
def gallery(
    output: Annotated[Path, Option("-o", "--output", metavar="DIR", help="The site's folder.")],
    sources: Annotated[list[str] | None, _ITEMS] = None,
    title: Annotated[str, Option(metavar="TEXT", help="The site's heading.")] = "Life gallery",
    sets: Sets = None,
    jobs: Jobs = None,
    scheduler: Annotated[str | None, _SCHEDULER] = None,
    force: Force = False,
    check: Check = False,
    quiet: Quiet = False,
    timeout: Timeout = _TIMEOUT,
    memory: Memory = _MEMORY,
) -> None:
    """Build a static site from many sources."""
    options = cli.rendering.options(jobs, timeout, memory, scheduler, force, check)
    raise typer.Exit(
        cli.rendering.gallery(sources or [], output, title, sets or [], options, quiet)
    )


@app.command()
def info(
    source: Source,
    at: Annotated[str | None, Option(metavar="N", help="Describe generation N.")] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
    sets: Sets = None,
    scene: Annotated[str | None, _OF_SCENE] = None,
) -> None:
    """Say what a pattern is: its size, kind, period and speed."""
    cli.inspecting.info(source, _with_scene(sets, scene), at, as_json)


@app.command()
def evolve(
    source: Source,
    n: Annotated[str, Option("-n", "--generations", metavar="N", help="Such as 600, 1e9 or 2^30.")],
    output: Annotated[Path | None, Option(*_OUTPUT, metavar="FILE", help=_PATTERN_FILE)] = None,
    sets: Sets = None,
    scene: Annotated[str | None, _OF_SCENE] = None,
) -> None:
    """Write generation N as a pattern file."""
    cli.inspecting.evolve(source, _with_scene(sets, scene), n, output)


@app.command()
def validate(sources: Sources, sets: Sets = None) -> None:
    """Report every problem, without rendering."""
    cli.inspecting.validate(sources, sets or [])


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
